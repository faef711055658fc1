/** `check` and `smoke` pass in a city that leaves out any of the optional modules, or all of them. */
import { spawnSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder, writeSchemas } from '../support/city.ts';
import { OPTIONAL_MODULES, platformWithout } from '../support/modules.ts';

const CLI = resolve('dist/server/cli.js');
const root = scratchFolder();

function run(cwd, ...args) {
  const env = { ...process.env, DATABASE_URL: '' };
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
    cwd,
    env,
    encoding: 'utf8',
  });
  expect(status, stdout + stderr).toBe(0);
}

// The browser takes most of a smoke run's time, so only the case that leaves out the most uses it.
test.each([
  ...OPTIONAL_MODULES.map((name) => ({ leftOut: [name], options: ['--no-browser'] })),
  { leftOut: OPTIONAL_MODULES, options: [] },
])('a city without $leftOut passes check and smoke', ({ leftOut, options }) => {
  const folder = writeSchemas(join(root, leftOut.join('-')), { 'qiping.json': platformWithout(...leftOut) });
  run(folder, 'check', '--strict');
  run(folder, 'smoke', '--demo', ...options);
});
