/** `npm run dev` on a copy of the source, serving the example of lifts to an open browser. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../../engine/testing/chromium.ts';
import { scratchFolder } from '../support/city.ts';

const SOURCES = [
  'app',
  'engine',
  'plugins',
  'schemas',
  'scripts',
  'docs/examples',
  'package.json',
  'tsconfig.json',
];
const REBUILD = { timeout: 180_000, interval: 200 };
const copy = scratchFolder();

/** A browser finds the restarted server only on the same port. */
async function findFreePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

function edit(file, before, after) {
  const text = readFileSync(join(copy, file), 'utf8');
  expect(text).toContain(before);
  writeFileSync(join(copy, file), text.replace(before, after));
}

test('saved server and web code is reloaded, and code that does not build leaves the server running', async () => {
  for (const path of SOURCES) cpSync(path, join(copy, path), { recursive: true });
  symlinkSync(resolve('node_modules'), join(copy, 'node_modules'));
  const port = await findFreePort();
  const dev = spawn(process.execPath, ['scripts/dev.js', '--port', String(port)], {
    cwd: copy,
    env: { ...process.env, DATABASE_URL: '', INIT_CWD: join(copy, 'docs/examples/lifts') },
  });
  const exited = once(dev, 'exit');
  const stop = () => (dev.kill(), exited);
  onTestFinished(stop);
  let output = '';
  for (const stream of [dev.stdout, dev.stderr]) stream.on('data', (text) => (output += text));
  const origin = `http://127.0.0.1:${port}`;
  const readHealth = () =>
    fetch(`${origin}/healthz`).then(
      async (response) => (await response.json()).status,
      () => 'down',
    );
  await expect.poll(() => output, REBUILD).toContain('engineer2');

  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await Promise.all([page.waitForResponse('**/schema-events'), page.goto(`${origin}/Login`)]);
  edit('plugins/login/web/Login.tsx', '<h1>{title}</h1>', '<h1>{title}, edited</h1>');
  await page.getByRole('heading', { name: 'Lift maintenance, edited' }).waitFor(REBUILD);

  edit('engine/server/http/health.ts', "status: 'ok'", "status: 'edited");
  await expect.poll(() => output, REBUILD).toContain('health.ts');
  expect(await readHealth()).toBe('ok');
  edit('engine/server/http/health.ts', "status: 'edited", "status: 'edited'");
  await expect.poll(readHealth, REBUILD).toBe('edited');

  await stop();
  expect(await readHealth()).toBe('down');
});
