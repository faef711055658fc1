/** Builds the command line into dist/server and the web app into dist/web. `build.js server` builds only the first. */
import { chmod, readdir } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { build } from 'vite';
import { BUILD_TARGETS } from './browser-support/browsers.js';
import { checkBrowserSupport } from './browser-support/plugin.js';
import { compressAssets } from './compress-assets.js';

// Under a test runner's or a developer's NODE_ENV, React's much larger development build would ship.
process.env.NODE_ENV = 'production';

const root = join(import.meta.dirname, '..');
const shared = /** @type {const} */ ({ configFile: false, logLevel: 'warn' });

async function buildServer() {
  const input = {
    cli: 'app/cli.ts',
    // It shares its chunks with the command line, so a plugin gets the running server's classes and state.
    plugin: 'engine/public/plugin.ts',
    'embedded-worker': 'engine/server/database/embedded-worker.ts',
    'sheet-process': 'engine/server/import/sheet-process.ts',
  };
  await build({
    ...shared,
    root,
    resolve: { alias: { 'qiping/plugin': join(root, input.plugin) } },
    // These are hundreds of modules, which would be loaded one by one at every start.
    ssr: { noExternal: ['lodash-es', 'kysely'] },
    build: { ssr: true, target: 'node20', outDir: 'dist/server', rolldownOptions: { input } },
  });
  await chmod(join(root, 'dist/server/cli.js'), 0o755);
}

/** What outside plugins import from the app. These entries share its chunks, and no screen of its own loads them. */
async function sharedEntries() {
  const folder = join(root, 'engine/web/plugin-loader/shared');
  const files = await readdir(folder);
  return Object.fromEntries(files.map((file) => [`shared/${parse(file).name}`, join(folder, file)]));
}

async function buildWeb() {
  const outDir = join(root, 'dist/web');
  await build({
    ...shared,
    root: join(root, 'app/web'),
    // A plugin's shared file that imports a server-only name therefore fails the build.
    resolve: { alias: { 'qiping/plugin': join(root, 'engine/public/shared.ts') } },
    plugins: [checkBrowserSupport],
    build: {
      target: BUILD_TARGETS,
      outDir,
      emptyOutDir: true,
      assetsInlineLimit: 0,
      chunkSizeWarningLimit: 2000,
      rolldownOptions: {
        input: { index: join(root, 'app/web/index.html'), ...(await sharedEntries()) },
        preserveEntrySignatures: 'exports-only',
        output: {
          codeSplitting: {
            groups: [
              // As a part of the entry, the polyfills would run after the chunks that it imports.
              { name: 'polyfills', test: /core-js|polyfills\.ts/, tags: ['$initial'] },
              // The libraries that every screen needs would otherwise be dozens of small files, which compress badly.
              { name: 'libraries', test: /node_modules/, tags: ['$initial'] },
            ],
          },
          entryFileNames: ({ name }) => (name === 'index' ? 'assets/[name]-[hash].js' : 'assets/[name].js'),
        },
        // Libraries mark their modules "use client" for server rendering, which means nothing here.
        onLog: (level, log, report) => log.code === 'MODULE_LEVEL_DIRECTIVE' || report(level, log),
      },
    },
  });
  await compressAssets(join(outDir, 'assets'));
}

await buildServer();
if (process.argv[2] !== 'server') await buildWeb();
