import { execFile } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { findChromium } from '../../engine/testing/chromium.ts';

/** Runs emitted specs as a tester would, and gives each test's outcome by its file and title. */
export async function runSpecs(folder, origin, token, ...args) {
  symlinkSync(resolve('node_modules'), join(folder, 'node_modules'), 'junction');
  const { stdout } = await promisify(execFile)(
    process.execPath,
    [resolve('node_modules/@playwright/test/cli.js'), 'test', '--reporter', 'json', ...args],
    {
      cwd: folder,
      env: { ...process.env, QIPING_URL: origin, QIPING_TOKEN: token, CHROME_PATH: findChromium() },
      maxBuffer: 2 ** 26,
    },
  ).catch((failure) => failure);
  const { suites, errors } = JSON.parse(stdout);
  if (errors.length > 0) throw new Error(errors[0].message);
  return Object.fromEntries(
    suites
      .flatMap((file) => file.suites[0].specs)
      .map(({ file, title, tests: [{ results }] }) => [
        `${file.replace('.spec.ts', '')} ${title}`,
        results[0].error?.message ?? results[0].status,
      ]),
  );
}
