/** Follows docs/framework/tutorial.md in an empty folder: its commands go to a shell as they stand, and its diffs into the files. */
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { minBy } from 'lodash-es';
import { afterAll, expect, test } from 'vitest';
import { scratchFolder } from '../support/city.ts';

const STEP =
  /```(?<language>\w+)\n(?<code>[^]*?)```|Sign in as `(?<login>\w+)` and open `\/(?<page>\S+)`|Save, and|Stop the server/g;

const cwd = scratchFolder();
const bin = join(cwd, 'bin');
const options = { cwd, env: { ...process.env, DATABASE_URL: '', PATH: bin + delimiter + process.env.PATH } };
const tutorial = readFileSync('docs/framework/tutorial.md', 'utf8');
const printed = [];
let server;

function run(command) {
  const { status, stdout, stderr } = spawnSync('sh', ['-c', command], { ...options, encoding: 'utf8' });
  expect(status, `${command}\n${stdout}${stderr}`).toBe(0);
  printed.push(stdout);
  return stdout;
}

async function serve(command) {
  const child = spawn('sh', ['-c', `exec ${command} --port 0`], {
    ...options,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  server = { child, exited: once(child, 'exit'), output: '' };
  child.stdout.on('data', (text) => (server.output += text));
  await expect.poll(() => server.output, { timeout: 300_000 }).toMatch(/http:\S+\n/);
  server.origin = /http:\S+/.exec(server.output)[0];
}

async function stop() {
  server?.child.kill('SIGINT');
  await server?.exited;
  server = undefined;
}
afterAll(stop);

/** The file that the text last named before this place. */
function fileBefore(index) {
  return join(cwd, [...tutorial.slice(0, index).matchAll(/`(my-schemas\/\S+\.json)`/g)].at(-1)[1]);
}

function patch(path, diff) {
  const [before, after] = ['-', '+'].map((sign) =>
    diff
      .split('\n')
      .flatMap((line) => (line.startsWith(sign) ? line.slice(1) : []))
      .join('\n'),
  );
  const text = readFileSync(path, 'utf8');
  expect(text).toContain(before);
  writeFileSync(path, text.replace(before, after));
}

test('every step of the tutorial does what it says', async () => {
  mkdirSync(bin);
  symlinkSync(resolve('dist/server/cli.js'), join(bin, 'qiping'));
  // The embedded database admits no `qiping token` beside a server, so the first start is made twice.
  const tokens = {};
  const start = async (command) => {
    await serve(command);
    if (tokens.district) return;
    await stop();
    for (const login of ['district', 'station']) tokens[login] = run(`qiping token ${login}`).trim();
    await serve(command);
  };
  const rowsAt = async (login, page) => {
    const headers = { authorization: `Bearer ${tokens[login]}` };
    return (await fetch(`${server.origin}/api/data/${page}?CountPerPage=500`, { headers })).json();
  };
  const seen = {};

  for (const { 0: step, groups, index } of tutorial.matchAll(STEP)) {
    const { language, code, login, page } = groups;
    if (language === 'json') expect(readFileSync(fileBefore(index), 'utf8')).toBe(code);
    if (language === 'diff') patch(fileBefore(index), code);
    if (language === 'sh')
      for (const command of code.trim().split(/(?<!\\)\n/))
        await (command.startsWith('qiping serve') ? start(command) : run(command));
    if (page) seen[page] = await rowsAt(login, page);
    if (step.startsWith('Save'))
      await expect
        .poll(async () => minBy((await rowsAt('district', 'GasCylinder/Large')).list, 'volume').volume)
        .toBeGreaterThanOrEqual(100);
    if (step.startsWith('Stop')) await stop();
  }
  expect(minBy(seen['GasCylinder/Large'].list, 'volume').volume).toBeLessThan(100);
  expect(seen['Boiler/BoilerList'].totalCount).toBe(3);
  expect(
    printed
      .join('')
      .match(/^\S+(?= +\d+ passed, 0 failed, 0 skipped)/gm)
      .sort(),
  ).toEqual(['Boiler/BoilerList', 'Boiler/ByFuel', 'GasCylinder/Large']);
});
