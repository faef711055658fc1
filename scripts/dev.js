/**
 * `npm run dev [-- OPTIONS OF SERVE]` serves the demo of the folder in which it is run. A saved source file is built
 * again and the server is restarted, which reloads open browsers. The server itself reloads saved schemas.
 */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { build } from 'vite';
import { serverConfig, webConfig } from './build-config.js';

const dist = join(import.meta.dirname, '../dist');
const command = [join(dist, 'server/cli.js'), 'serve', '--demo', '--watch', ...process.argv.slice(2)];

/** @type {import('node:child_process').ChildProcess | undefined} */
let server;
/** The builds that are running or have failed. */
const unready = new Set([serverConfig, webConfig]);
const queue = pLimit(1);

async function stopServer() {
  if (server?.exitCode === null && server.kill()) await once(server, 'exit');
  server = undefined;
}

async function restartServer() {
  // A file that both builds share restarts it once, after the second.
  if (unready.size > 0 || queue.pendingCount > 0) return;
  await stopServer();
  server = spawn(process.execPath, command, { cwd: process.env.INIT_CWD, stdio: 'inherit' });
}

/** @param {import('vite').InlineConfig} config @param {import('vite').InlineConfig} overrides */
async function watchBuild(config, overrides = {}) {
  const watcher = /** @type {import('vite').Rolldown.RolldownWatcher} */ (
    await build({ ...config, ...overrides, build: { ...config.build, ...overrides.build, watch: {} } })
  );
  watcher.on('event', (event) => {
    if (event.code === 'BUNDLE_START') unready.add(config);
    if (event.code !== 'BUNDLE_END') return;
    unready.delete(config);
    void queue(restartServer);
  });
}

for (const signal of ['SIGINT', 'SIGTERM'])
  process.on(signal, () => void queue(stopServer).then(() => process.exit()));

// These builds skip steps to be fast. Without its types, set-up.js knows that dist/ must be built again.
rmSync(join(dist, 'types'), { recursive: true, force: true });
await watchBuild(serverConfig);
await watchBuild(webConfig, { plugins: [], build: { minify: false, reportCompressedSize: false } });
