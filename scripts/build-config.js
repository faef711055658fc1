/** Vite's configuration of the two builds: the command line in dist/server, and the web app in dist/web. */
import { chmod } from 'node:fs/promises';
import { join, normalize } from 'node:path';
import { BUILD_TARGETS } from './browser-support/browsers.js';
import { checkBrowserSupport } from './browser-support/plugin.js';
import { emitEmptyDatabase } from './empty-database.js';
import { precompileValidators } from './precompile-validators.js';

// Under a test runner's or a developer's NODE_ENV, React's much larger development build would ship.
process.env.NODE_ENV = 'production';

const root = join(import.meta.dirname, '..');
const shared = /** @type {const} */ ({ configFile: false, logLevel: 'warn' });

const input = {
  cli: 'app/cli.ts',
  // It shares its chunks with the command line, so a plugin gets the running server's classes and state.
  plugin: 'engine/public/plugin.ts',
  'embedded-worker': 'engine/server/database/embedded-worker.ts',
  'sheet-process': 'engine/server/import/sheet-process.ts',
};

/** @type {import('vite').Plugin} */
const makeExecutable = {
  name: 'make-executable',
  writeBundle: () => chmod(join(root, 'dist/server/cli.js'), 0o755),
};

/** @type {import('vite').InlineConfig} */
export const serverConfig = {
  ...shared,
  root,
  resolve: { alias: { 'qiping/plugin': join(root, input.plugin) } },
  plugins: [emitEmptyDatabase, precompileValidators, makeExecutable],
  // These are hundreds of modules, which would be loaded one by one at every start.
  ssr: { noExternal: ['lodash-es', 'kysely'] },
  build: {
    ssr: true,
    emitAssets: true,
    target: 'node20',
    outDir: 'dist/server',
    rolldownOptions: { input },
  },
};

/** What a project's plugins import from the app has a fixed address, and shares the app's chunks. */
const SHARED_FOLDER = join(root, 'app/web/shared/');

/** @param {{ facadeModuleId?: string | null }} chunk */
function fileNameOf({ facadeModuleId }) {
  const isShared = facadeModuleId && normalize(facadeModuleId).startsWith(SHARED_FOLDER);
  return isShared ? 'assets/shared/[name].js' : 'assets/[name]-[hash].js';
}

const RE_EXPORTS = /(engine[\\/]public[\\/].*|plugins[\\/]\w+[\\/](web[\\/])?index\.ts)$/;

export const WEB_OUTPUT = join(root, 'dist/web');

/** @type {import('vite').InlineConfig} */
export const webConfig = {
  ...shared,
  root: join(root, 'app/web'),
  // A plugin's shared file that imports a server-only name therefore fails the build.
  resolve: {
    alias: {
      'qiping/plugin': join(root, 'engine/public/shared.ts'),
      'qiping/web': join(root, 'engine/public/web.ts'),
    },
  },
  plugins: [checkBrowserSupport],
  build: {
    target: BUILD_TARGETS,
    outDir: WEB_OUTPUT,
    emptyOutDir: true,
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 2000,
    rolldownOptions: {
      // `qiping/web` is imported on demand. As an entry, it would put all that it uses into the libraries' chunk.
      input: {
        index: join(root, 'app/web/index.html'),
        react: join(SHARED_FOLDER, 'react.ts'),
        'jsx-runtime': join(SHARED_FOLDER, 'jsx-runtime.ts'),
      },
      preserveEntrySignatures: 'exports-only',
      // Importing one name from a file of re-exports must not bring in the styles and code of all the others.
      treeshake: { moduleSideEffects: [{ test: RE_EXPORTS, sideEffects: false }] },
      output: {
        codeSplitting: {
          groups: [
            // As a part of the entry, the polyfills would run after the chunks that it imports.
            { name: 'polyfills', test: /core-js|polyfills\.ts/, tags: ['$initial'] },
            // The libraries that every screen needs would otherwise be dozens of small files, which compress badly.
            { name: 'libraries', test: /node_modules/, tags: ['$initial'] },
          ],
        },
        entryFileNames: fileNameOf,
        chunkFileNames: fileNameOf,
      },
      // Libraries mark their modules "use client" for server rendering, which means nothing here.
      onLog: (level, log, report) => log.code === 'MODULE_LEVEL_DIRECTIVE' || report(level, log),
    },
  },
};
