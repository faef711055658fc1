/** Packs a fresh copy of the repository, and uses the tarball as a customer would. It needs the npm registry. */
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { map, uniq } from 'lodash-es';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../support/city.ts';
import { serving } from '../support/command.ts';
import { findTraces } from '../support/platform-traces.ts';

const scratch = scratchFolder();
const [clone, customer] = [join(scratch, 'clone'), join(scratch, 'customer')];
const installed = join(customer, 'node_modules/qiping');

const env = {
  ...process.env,
  DATABASE_URL: '',
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  npm_config_loglevel: 'error',
};
const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, env, encoding: 'utf8' });
const qiping = (cwd, ...args) => run(cwd, 'npx', '--no', 'qiping', ...args);

beforeAll(() => {
  const files = run('.', 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
  for (const file of files.filter(existsSync)) cpSync(file, join(clone, file));
  run(clone, 'npm', 'pack');
  const tarball = readdirSync(clone).find((name) => name.endsWith('.tgz'));
  mkdirSync(customer);
  writeFileSync(join(customer, 'package.json'), '{}');
  run(customer, 'npm', 'install', join(clone, tarball));
}, 600_000);

test('a created project installs, and passes its check', () => {
  const project = join(scratch, 'lending');
  qiping(customer, 'create', project);
  run(project, 'npm', 'install');
  expect(qiping(project, 'check', '--strict')).toContain('0 errors, 0 warnings');
});

test('the example of lifts passes its tests, and each branch sees only its own lifts', async () => {
  const cwd = join(customer, 'lifts');
  cpSync(join(installed, 'docs/examples/lifts'), cwd, { recursive: true });
  expect(qiping(cwd, 'check', '--strict')).toContain('0 errors, 0 warnings');
  expect(qiping(cwd, 'smoke', 'Lifts', '--demo')).toMatch(/\n\d{2,} passed, 0 failed, 0 skipped\n$/);

  qiping(cwd, 'demo');
  const logins = ['engineer', 'engineer2', 'supervisor'];
  const [north, south, office] = logins.map((login) => qiping(cwd, 'token', login).trim());
  const server = await serving({ cwd, data: '.data' }, [], join(installed, 'dist/server/cli.js'));
  onTestFinished(() => server.stop());
  const read = async (token, page) => {
    const headers = { authorization: `Bearer ${token}` };
    return (await (await fetch(`${server.origin}/api/data/Lifts/${page}`, { headers })).json()).list;
  };
  const codesOf = async (token, page, field) => uniq(map(await read(token, page), field)).sort();

  expect(await codesOf(north, 'LiftList', 'code')).toEqual(['L-101', 'L-102', 'L-103']);
  expect(await codesOf(south, 'LiftList', 'code')).toEqual(['L-201', 'L-202']);
  expect(await codesOf(south, 'FaultList', 'liftCode')).toEqual(['L-202']);
  expect(await read(south, 'FaultSummary')).toMatchObject([
    { building: 'West Hill Hospital', total: 2, open: 1 },
  ]);
  expect(await read(office, 'LiftList')).toHaveLength(5);
  expect(findTraces([server.output, await read(office, 'FaultList')])).toEqual([]);
});
