import { join } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import serveStatic from '@fastify/static';
import { init, parse } from 'es-module-lexer';
import type { FastifyInstance } from 'fastify';
import { PLUGIN_ASSETS, SHARED_MODULES } from '../../schema/protocol.ts';
import type { LoadedPlugin } from '../plugin.ts';

const SHARED_ASSETS = '/assets/shared/';

/** An import map would do this in the browser, but it is an inline script, which the policy forbids. */
function withSharedModules(code: string): string {
  return parse(code)[0].reduceRight((linked, { n: name = '', s: start, e: end }) => {
    const shared = SHARED_MODULES.get(name);
    if (!shared) return linked;
    const specifier = linked.slice(start, end).replace(name, `${SHARED_ASSETS}${shared}.js`);
    return linked.slice(0, start) + specifier + linked.slice(end);
  }, code);
}

/** Unlike the app's own assets these keep their names when they change, so a browser must revalidate them. */
export async function serveWebFolders(
  app: FastifyInstance,
  webRoot: string,
  plugins: LoadedPlugin[],
): Promise<void> {
  const options = { decorateReply: false, index: false, acceptRanges: false, dotfiles: 'ignore' } as const;
  await app.register(serveStatic, { ...options, root: join(webRoot, SHARED_ASSETS), prefix: SHARED_ASSETS });
  await app.register(async (scope) => {
    await init;
    scope.addHook('onSend', async (_, reply, payload) =>
      payload instanceof Readable && /javascript/.test(String(reply.getHeader('content-type')))
        ? withSharedModules(await text(payload))
        : payload,
    );
    for (const { name, webFolder: root } of plugins)
      if (root) await scope.register(serveStatic, { ...options, root, prefix: `${PLUGIN_ASSETS}${name}/` });
  });
}
