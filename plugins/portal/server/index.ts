import type { Plugin } from 'qiping/plugin';

/** The home page with its tiles. It needs nothing of the server but the menu. */
export default { name: 'portal' } satisfies Plugin;
