import type { ServerPlugin } from '../../../engine/server/plugin.ts';

export const jobs: ServerPlugin = {};
