/** Installs the package as a customer would. It needs the npm registry, and takes minutes. */
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { PUBLIC_LIST, scratchFolder } from '../support/city.ts';
import { serving } from '../support/command.ts';

const scratch = scratchFolder();
const npm = (cwd, ...args) => execFileSync('npm', args, { cwd, encoding: 'utf8' });

/** Follows docs/framework/plugins.md, and gives the options that name the example. */
function buildExamplePlugin(folder) {
  const { devDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  const tools = ['typescript', '@types/react'].map((name) => `${name}@${devDependencies[name]}`);
  npm(folder, 'install', '--save-dev', ...tools);
  const due = join(folder, 'due');
  cpSync(join(folder, 'node_modules/qiping/docs/examples/plugin'), due, { recursive: true });
  npm(folder, 'exec', '--', 'tsc', '-p', 'due');
  return ['--plugin', join(due, 'dist/plugin.mjs'), '--schemas', join(due, 'schemas')];
}

test.each([
  [
    'a tarball',
    () =>
      join(scratch, npm('.', 'pack', '--silent', '--pack-destination', scratch).trim().split('\n').at(-1)),
  ],
  ['a git URL', () => `git+${pathToFileURL(process.cwd()).href}`],
])('installed from %s, it serves the demo and takes a plugin', async (name, source) => {
  const folder = join(scratch, name);
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{}');
  npm(folder, 'install', source());
  expect(npm(folder, 'exec', '--', 'qiping', 'check')).toContain('0 errors');
  const plugin = buildExamplePlugin(folder);
  expect(npm(folder, 'exec', '--', 'qiping', 'check', '--strict', ...plugin)).toContain('0 errors');
  // In Chromium, the page's screen calls the route and its cell draws. Any console error fails it.
  expect(npm(folder, 'exec', '--', 'qiping', 'smoke', 'GasCylinder/DueBoard', '--demo', ...plugin)).toContain(
    ' 0 failed',
  );

  const server = await serving(
    { data: join(folder, 'data') },
    ['--demo', ...plugin],
    join(folder, 'node_modules/qiping/dist/server/cli.js'),
  );
  try {
    const page = await fetch(`${server.origin}/Login`).then((response) => response.text());
    const script = await fetch(server.origin + /src="(.*?)"/.exec(page)[1]);
    const { list } = await fetch(server.origin + PUBLIC_LIST).then((response) => response.json());
    expect([script.status, list.length]).toEqual([200, 20]);
    expect((await fetch(`${server.origin}/api/plugins/due/years`)).status).toBe(401);
  } finally {
    await server.stop();
  }
});
