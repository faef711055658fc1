/** Installs the package as a customer would. It needs the npm registry, and takes minutes. */
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { PUBLIC_LIST, scratchFolder } from '../support/city.ts';
import { serving } from '../support/command.ts';

const scratch = scratchFolder();
const npm = (cwd, ...args) => execFileSync('npm', args, { cwd, encoding: 'utf8' });

test.each([
  [
    'a tarball',
    () =>
      join(scratch, npm('.', 'pack', '--silent', '--pack-destination', scratch).trim().split('\n').at(-1)),
  ],
  ['a git URL', () => `git+${pathToFileURL(process.cwd()).href}`],
])('installed from %s, it serves the demo', async (name, source) => {
  const folder = join(scratch, name);
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{}');
  npm(folder, 'install', source());
  expect(npm(folder, 'exec', '--', 'qiping', 'check')).toContain('0 errors');

  const server = await serving(
    { data: join(folder, 'data') },
    ['--demo'],
    join(folder, 'node_modules/qiping/dist/server/cli.js'),
  );
  try {
    const page = await fetch(`${server.origin}/Login`).then((response) => response.text());
    const script = await fetch(server.origin + /src="(.*?)"/.exec(page)[1]);
    const { list } = await fetch(server.origin + PUBLIC_LIST).then((response) => response.json());
    expect([script.status, list.length]).toEqual([200, 20]);
  } finally {
    await server.stop();
  }
});
