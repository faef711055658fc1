import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openRuntime } from '../../app/assemble.ts';
import { DEMO_PASSWORD } from '../../app/demo/accounts.ts';
import { verifyPassword, passwordDigest } from '../../plugins/login/server/passwords.ts';
import { LIST, sample, scratchFolder, useCopy, writeSchemas } from '../support/city.ts';
import { qiping, serving } from '../support/command.ts';
import { LARGE_CYLINDERS } from '../support/schemas.ts';

const copy = useCopy();
const sound = writeSchemas(join(scratchFolder(), 'sound'), {
  'pages/GasCylinder/Large.json': LARGE_CYLINDERS,
});

test.each([
  [['serv'], 'Did you mean "serve"?'],
  [['serve', '--prot', '1'], '--prot'],
  [['serve', '--port', 'http'], '--port takes a whole number'],
  [['check', '--schemas', 'nowhere'], 'no folder nowhere'],
  [['import', 'cylinder', 'nothing.csv', '--as', 'station'], 'nothing.csv'],
  [['token', 'nobody'], 'no enabled account "nobody"'],
  [['token'], 'qiping token --station CODE'],
  [['token', '--station', 'S9'], 'no station with the code "S9"'],
  [['simulate', '1'], 'with --token'],
  [['demo'], 'not empty'],
  [['init', '--region', '120100'], 'not empty'],
  [['init', '--region', 'Tianjin'], 'six-digit code'],
  [['explain', 'GasCylinder/CustodialList'], 'It exists with --region 440900'],
])('qiping %j says what is wrong, with no stack trace', (args, cause) => {
  const { status, stderr } = qiping(copy, ...args);
  expect([status, stderr.includes(cause), stderr.includes('    at ')]).toEqual([1, true, false]);
});

test('import prints the JSON of the HTTP call', () => {
  const run = (file, ...args) =>
    JSON.parse(qiping(copy, 'import', 'cylinder', `tests/samples/${file}`, ...args).stdout);
  expect(run('ledger.xls', '--as', 'station', '--dry-run').rows).toEqual(
    JSON.parse(sample('ledger.expected.json')),
  );
  expect(run('ledger.csv', '--as', 'district', '--station', 'S0002').code).toBe('notFound');
  expect(run('ledger.csv', '--as', 'district', '--station', 'S0001')).toEqual({
    accepted: 12,
    unchanged: 0,
    rejected: [],
  });
});

test('smoke tests a page of a --schemas folder, in Chromium too', () => {
  expect(qiping(copy, 'smoke', 'GasCylinder/Large', '--schemas', sound)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('19 passed, 0 failed, 0 skipped'),
  });
});

test('serve prints its address and accounts, takes a printed token, and keeps its rows through a kill', async () => {
  const headers = { authorization: `Bearer ${qiping(copy, 'token', 'station').stdout.trim()}` };
  const first = await serving(copy, ['--demo']);
  const json = {
    barcode: 'KEPT',
    serialNumber: 'KEPT',
    typeId: 1,
    mediumId: 1,
    vendorId: 1,
    makeDate: '2024-03',
  };
  try {
    await expect.poll(() => first.output).toContain(DEMO_PASSWORD);
    expect([
      first.origin.startsWith('http://127.0.0.1:'),
      (await fetch(`${first.origin}/healthz`)).status,
    ]).toEqual([true, 200]);
    await fetch(`${first.origin}/api/samr/Cylinder/CylinderAdd`, {
      method: 'POST',
      headers: { ...headers, 'content-type': 'application/json' },
      body: JSON.stringify(json),
    });
  } finally {
    await first.stop('SIGKILL');
  }
  const second = await serving(copy);
  const reply = await fetch(`${second.origin}${LIST}?Barcode=KEPT`, { headers }).then((response) =>
    response.json(),
  );
  expect([reply.totalCount, await second.stop()]).toEqual([1, [0, null]]);
});

test("a printed station's token drives the simulator, whose fillings outlast a kill, and --simulate keeps the demo at work", async () => {
  const [token, user] = [['--station', 'S0002'], ['admin']].map((args) =>
    qiping(copy, 'token', ...args).stdout.trim(),
  );
  const read = ({ origin }, url) =>
    fetch(origin + url, { headers: { authorization: `Bearer ${user}` } }).then((response) => response.json());
  const first = await serving(copy);
  const { cylinderBarcode } = (
    await read(first, '/api/samr/CylinderFilling/fillinglist?StationId=2')
  ).list.find(({ verdicts }) => verdicts.length === 0);
  const { stdout } = qiping(
    {},
    'simulate',
    cylinderBarcode,
    '--token',
    token,
    '--url',
    first.origin,
    '--every',
    '0',
    '--count',
    '3',
  );
  await first.stop('SIGKILL');
  const second = await serving(copy, ['--simulate']);
  try {
    const simulated = async (params) =>
      (await read(second, `/api/samr/CylinderFilling/fillinglist?OperatorName=Simulator&${params}`))
        .totalCount;
    expect(stdout.trim().split('\n').length).toBe(3);
    expect(await simulated(`Barcode=${cylinderBarcode}`)).toBeGreaterThanOrEqual(
      stdout.split('filled').length - 1,
    );
    await expect
      .poll(
        async () =>
          (await read(second, '/api/samr/UnitManage/QueryStationToken')).list.filter(
            ({ name, useTime }) => name === '模拟器' && useTime,
          ).length,
      )
      .toBe(6);
  } finally {
    await second.stop();
  }
});

test('reset prints a one-time password that replaces the old one', async () => {
  const password = qiping(copy, 'reset', 'admin').stdout.trim();
  const runtime = await openRuntime(copy);
  const found = await Promise.all(
    [password, DEMO_PASSWORD].map((each) => verifyPassword(runtime.database.sql, 1, passwordDigest(each))),
  );
  await runtime.close();
  expect(found).toMatchObject([{ isOneTime: true }, undefined]);
});
