import { once } from 'node:events';
import { CompiledQuery } from 'kysely';
import { map, noop, omit, times } from 'lodash-es';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { DEMO_LOGINS } from '../../../../app/demo/accounts.ts';
import { operatorContext } from '../../../../app/install.ts';
import { msg } from '../../../../engine/schema/messages.ts';
import { withParams } from '../../../../engine/schema/url.ts';
import { runningJobsOf } from '../../../../engine/server/jobs/running-jobs.ts';
import { runIfDue } from '../../../../engine/server/jobs/scheduled.ts';
import { removeExpiredJobs } from '../../../../engine/server/jobs/clean-up.ts';
import { cellsOf } from '../../../../engine/testing/export-checks.ts';
import { LIST, PUBLIC_LIST, sample, useCity } from '../../../support/city.ts';
import { barrier, ended, startShift } from '../../../support/jobs.ts';
import { csv, lines } from '../../../support/ledger.ts';
import { contractOf } from '../../../support/openapi.ts';
import { filled, fromNow, useScales } from '../../../support/filling-records.ts';

const PAGE = 'Setting/Jobs';
const AS_JOB = { isExport: true, isBackground: true };

/** Stops an import inside its transaction, with its rows written. */
const gate = barrier();
const city = useCity({ plugin: { afterImport: () => gate.pass() } });

const scales = useScales(city);

const stops = [];
const shift = (jobs) => stops[stops.push(startShift(city, jobs)) - 1];
afterEach(async () => {
  gate.open();
  await Promise.all(stops.splice(0).map((stop) => stop()));
  vi.restoreAllMocks();
});
beforeEach(() => city.sql('delete from qiping.background_job'));

const read = (login, { id }) => city.get(login, `/api/jobs/${id}`);
const end = (login, job) => ended(() => read(login, job));
const take = (login, { id }, deed) => city.call(login, `/api/jobs/${id}/${deed}`, { method: 'POST' });
const listed = async (login) => (await city.get(login, `/api/data/${PAGE}`)).list;
const upload = async (file) => (await city.upload('station', file, { isBackground: true })).body;
const stored = async (Barcode) => (await city.get('station', LIST, { Barcode })).totalCount;
const hasFile = async (key) => city.runtime.files.has(key);
const logged = (category) =>
  city.sql(
    `select login, address, action, deed, label, changes, after from qiping.audit_log
     where category = $1 order by id desc limit 2`,
    category,
  );

describe('an export', () => {
  test.each([
    ['a list', 'GasCylinder/CylinderList', { SortField: 'barcode', Barcode: '1' }],
    ['a report', 'GasCylinder/CylinderSummary', {}],
    ['the rows behind a count', 'GasCylinder/FillingSummary', { DrillColumn: 'fillingCount' }],
  ])(
    'of %s has the cells, the language and the log entry of the call that waits',
    async (_, page, params) => {
      shift();
      const { url } = await city.get('district', `/api/pages/${page}`);
      const english = { headers: { 'accept-language': 'en' } };
      const ask = (more) => city.call('district', withParams(url, { ...params, ...more }), english);
      const direct = await ask({ isExport: true });
      const job = await end('district', (await ask(AS_JOB)).body);
      const result = await city.call('district', job.resultUrl, english);
      expect(cellsOf(result.body).length).toBeGreaterThan(2);
      expect(cellsOf(result.body)).toEqual(cellsOf(direct.body));
      expect(result.headers.get('content-disposition')).toBe(direct.headers.get('content-disposition'));
      const [second, first] = await logged('export');
      expect(second).toEqual(first);
      expect(job).toMatchObject({ done: first.after.rows, total: first.after.rows });
      expect(job.Message).not.toMatch(/导出/);
      expect(await listed('district')).toMatchObject([
        { state: 'done', percent: 100, rowActions: ['download'] },
      ]);
    },
  );

  test('is its owner’s alone, and its calls answer as the document says', async () => {
    shift();
    const { faultInAnswer } = contractOf(await city.get('station', '/api/openapi.json'));
    const asked = await city.call('station', LIST, { json: AS_JOB });
    expect(faultInAnswer('get', LIST, asked)).toBeUndefined();
    const job = await end('station', asked.body);
    expect(faultInAnswer('get', '/api/jobs/{id}', { status: 200, body: job })).toBeUndefined();
    for (const other of ['station2', 'district', 'admin']) {
      const answers = [
        await city.call(other, `/api/jobs/${job.id}`),
        await city.call(other, job.resultUrl),
        await take(other, job, 'retry'),
      ];
      expect(map(answers, 'status')).toEqual([404, 404, 404]);
      expect(await listed(other)).toEqual([]);
    }
    expect((await take('station', job, 'cancel')).status).toBe(409);
  });

  test('is refused at once for what the call that waits is refused for', async () => {
    const status = async (login, url, params) => (await city.call(login, withParams(url, params))).status;
    expect([
      await status('district', LIST, { ...AS_JOB, Barcod: '1' }),
      await status('district', LIST, { isBackground: true }),
      await status('driver', '/api/samr/Cylinder/vclist', AS_JOB),
      await status(null, PUBLIC_LIST, AS_JOB),
      await status('district', '/api/jobs/x', {}),
    ]).toEqual([400, 400, 403, 401, 400]);
    expect(await city.sql('select id from qiping.background_job')).toEqual([]);
  });

  test('runs with the rights that its owner has by then, and can be tried again', async () => {
    const [job, ofDisabled] = [
      await city.get('district', LIST, AS_JOB),
      await city.get('city', LIST, AS_JOB),
    ];
    const feature = (enabled) =>
      city.post('admin', '/api/features', { page: 'GasCylinder/CylinderList', enabled });
    await feature(false);
    await city.sql("update qiping.account set is_valid = false where login_code = 'city'");
    shift();
    expect(await end('district', job)).toMatchObject({ state: 'failed', Message: '此功能已在本地区停用' });
    const row = async () =>
      (await city.sql('select state, outcome from qiping.background_job where id = $1', ofDisabled.id))[0];
    expect(await ended(row)).toEqual({ state: 'failed', outcome: '提交任务的账号已停用' });
    await city.sql("update qiping.account set is_valid = true where login_code = 'city'");
    await feature(true);
    expect((await city.act('district', PAGE, 'retry', { id: job.id })).status).toBe(200);
    expect((await end('district', job)).state).toBe('done');
  });

  test("of a dashboard's panel keeps the panel's period", async () => {
    await city.sql(
      `update filling set begin_time = (begin_time at time zone 'UTC' - interval '5 years') at time zone 'UTC' where id = 1`,
    );
    shift();
    const url = '/api/samr/DashboardWuhan/SituationOverview';
    const job = await end('city', await city.get('city', url, AS_JOB));
    expect(cellsOf(await city.get('city', job.resultUrl))).toEqual(
      cellsOf(await city.get('city', url, { isExport: true })),
    );
  });

  test('that is cancelled in the table alone, as by another process, stops and leaves no file', async () => {
    const { files } = city.runtime;
    const putFile = files.putFile.bind(files);
    const put = vi
      .spyOn(files, 'putFile')
      .mockImplementation((...given) => gate.pass().then(() => putFile(...given)));
    gate.close();
    shift();
    const job = await city.get('district', LIST, AS_JOB);
    await gate.reached();
    await expect.poll(() => listed('district')).toMatchObject([{ state: 'running', percent: 99 }]);
    const { runs } = runningJobsOf(city.runtime);
    await city.act('district', PAGE, 'cancel', { id: job.id });
    await expect.poll(() => [...runs][0].cancellation.signal.aborted).toBe(true);
    gate.open();
    await expect.poll(() => runs.size).toBe(0);
    expect(await read('district', job)).toEqual(
      expect.not.objectContaining({ resultUrl: expect.anything() }),
    );
    expect(await hasFile(await put.mock.results[0].value)).toBe(false);
  });

  test.runIf(process.env.DATABASE_URL)('that is cancelled has its statement cancelled', async () => {
    shift();
    const blocked = () =>
      city.sql(
        "select 1 from pg_stat_activity where datname = current_database() and wait_event = 'relation'",
      );
    const holder = await city.runtime.database.sql.startTransaction().execute();
    try {
      await holder.executeQuery(CompiledQuery.raw('lock table cylinder'));
      const job = await city.get('district', LIST, AS_JOB);
      await expect.poll(blocked).toHaveLength(1);
      await city.act('district', PAGE, 'cancel', { id: job.id });
      await expect.poll(blocked).toHaveLength(0);
    } finally {
      await holder.rollback().execute();
    }
  });

  test('expires with its file, as do a user’s oldest when there are too many', async () => {
    shift();
    const job = await end('district', await city.get('district', LIST, AS_JOB));
    const [{ result, days }] = await city.sql(
      'select result, round(extract(epoch from expire_time - end_time) / 86400) as days from qiping.background_job',
    );
    expect([days, await hasFile(result)]).toEqual([7, true]);
    await city.sql('update qiping.background_job set expire_time = now()');
    expect((await city.call('district', job.resultUrl)).status).toBe(404);
    await city.sql(`
      insert into qiping.background_job (kind, title, subject, login, state, time, end_time, expire_time, done)
      select 'export', '', '', 'city', 'failed', now(), now() - age * interval '1 minute', now() + interval '1 day', age
      from generate_series(1, 52) age`);
    await removeExpiredJobs(city.runtime);
    expect(await hasFile(result)).toBe(false);
    expect(await city.sql('select count(*), max(done) from qiping.background_job')).toEqual([
      { count: 50, max: 50 },
    ]);
  });
});

describe('an import', () => {
  test('gives the reply and the log entry of the call that waits, and its refused rows', async () => {
    shift();
    const file = sample('ledger-faults.csv');
    const { body: foreseen } = await city.upload('station', file, { dryRun: true });
    const job = await end('station', await upload(file));
    expect(job.reply).toEqual(omit(foreseen, 'rows', 'layout'));
    expect(job.Message).toBe('已导入 2 行，0 行已存在，6 行未导入');
    expect(cellsOf(await city.get('station', job.resultUrl))).toHaveLength(7);
    expect((await logged('write'))[0]).toMatchObject({
      login: 'station',
      address: '127.0.0.1',
      label: 'ledger.csv',
    });
    const [{ upload: key }] = await city.sql('select upload from qiping.background_job');
    await expect.poll(() => hasFile(key)).toBe(false);
  });

  test('of a bad file fails with the reason, and one that stores nothing is no job', async () => {
    shift();
    const { body } = await city.upload(
      'station',
      'a,b\n1,2',
      { isBackground: true, sheet: 'x\0' },
      'a\0.csv',
    );
    const direct = await city.upload('station', 'a,b\n1,2', { sheet: 'x' });
    expect(await end('station', body)).toMatchObject({ state: 'failed', Message: direct.body.Message });
    expect((await take('station', body, 'retry')).status).toBe(200);
    expect((await city.upload('station', 'a', { isBackground: true, dryRun: true })).status).toBe(400);
    expect((await city.upload('district', 'a', { isBackground: true })).status).toBe(400);
  });

  test('shows its progress and can be cancelled while its transaction is open, and then be tried again', async () => {
    gate.close();
    shift();
    const job = await upload(csv(lines('JOBA', 30)));
    await gate.reached();
    await expect
      .poll(() => read('station', job))
      .toMatchObject({ state: 'running', step: 'saving', done: 30 });
    const cancelled = take('station', job, 'cancel');
    await expect.poll(() => [...runningJobsOf(city.runtime).runs][0].cancellation.signal.aborted).toBe(true);
    gate.open();
    expect([(await cancelled).body.state, await stored('JOBA')]).toEqual(['cancelled', 0]);
    await take('station', job, 'retry');
    expect([(await end('station', job)).reply.accepted, await stored('JOBA')]).toEqual([30, 30]);
  });

  test.runIf(process.env.DATABASE_URL)('can be cancelled while many scales wait behind it', async () => {
    gate.close();
    shift();
    const job = await upload(csv(lines('JOBS', 3)));
    await gate.reached();
    const uploads = times(12, (index) => scales.fillings(filled(`WAITING${index}`, fromNow(-30))));
    await expect
      .poll(() =>
        city.sql(
          "select 1 from pg_stat_activity where datname = current_database() and wait_event = 'advisory'",
        ),
      )
      .toHaveLength(2);
    expect((await take('station', job, 'cancel')).body.state).toBe('cancelled');
    gate.open();
    expect(map((await Promise.all(uploads)).flat(), 'status')).toEqual(times(12, () => 'stored'));
  });

  test('is handed back by a server that stops, and done once by the next ones', async () => {
    gate.close();
    const stop = shift();
    const job = await upload(csv(lines('JOBB', 30)));
    await gate.reached();
    const stopped = stop();
    gate.open();
    await stopped;
    expect([(await read('station', job)).state, await stored('JOBB')]).toEqual(['waiting', 0]);
    times(3, () => shift());
    expect((await end('station', job)).reply).toMatchObject({ accepted: 30, unchanged: 0 });
  });

  test.runIf(process.env.DATABASE_URL)(
    'that was given up for lost stores nothing when it does finish',
    async () => {
      gate.close();
      shift();
      await upload(csv(lines('JOBC', 30)));
      await gate.reached();
      await city.sql("update qiping.background_job set ticket = 'of another process'");
      gate.open();
      await expect.poll(() => runningJobsOf(city.runtime).runs.size).toBe(0);
      expect(await stored('JOBC')).toBe(0);
    },
  );
});

test('a job whose process has fallen silent is taken up again, but not for ever', async () => {
  const [job, fatal] = [await city.get('city', LIST, AS_JOB), await city.get('city', LIST, AS_JOB)];
  await city.sql(
    `update qiping.background_job set state = 'running', ticket = gen_random_uuid(), beat_time = now() - interval '31 seconds',
       losses = case when id = $1 then 2 end`,
    fatal.id,
  );
  shift();
  expect((await end('city', job)).state).toBe('done');
  expect(await end('city', fatal)).toMatchObject({ state: 'failed', Message: '服务器在任务完成前停止了' });
});

test('a job that has its server stopped a third time is not started again', async () => {
  gate.close();
  const job = await upload(csv(lines('JOBS', 3)));
  await city.sql('update qiping.background_job set losses = 2');
  const stop = shift();
  await gate.reached();
  const stopped = stop();
  gate.open();
  await stopped;
  expect(await read('station', job)).toMatchObject({ state: 'failed', Message: '服务器在任务完成前停止了' });
});

test('a scheduled run that is alive is not replaced, however long it takes', async () => {
  const run = vi.fn().mockResolvedValue(msg('已保存'));
  await city.sql(
    `insert into qiping.background_job (kind, title, subject, state, ticket, time, beat_time)
     values ('scheduled', '', 'slow', 'running', 'first', now() - interval '2 days', now())`,
  );
  const boss = { fetch: () => [{ id: 'second' }], complete: vi.fn() };
  const options = { contextOf: () => operatorContext(city.runtime), signal: new AbortController().signal };
  await runIfDue(boss, 'slow', { run }, options);
  expect(await city.sql('select ticket, state from qiping.background_job')).toEqual([
    { ticket: 'first', state: 'running' },
  ]);
  expect(run).not.toHaveBeenCalled();
  await city.sql(`update qiping.background_job set beat_time = now() - interval '31 seconds'`);
  await runIfDue(boss, 'slow', { run }, options);
  expect(await city.sql('select ticket, state from qiping.background_job')).toEqual([
    { ticket: 'second', state: 'done' },
  ]);
});

test('a user has five unfinished jobs at most, retried ones included', async () => {
  const ask = () => city.call('station', withParams(LIST, AS_JOB));
  const answers = await Promise.all(times(7, ask));
  expect(map(answers, 'status').sort()).toEqual([200, 200, 200, 200, 200, 429, 429]);
  const put = vi.spyOn(city.runtime.files, 'putFile');
  expect((await upload('a')).Message).toContain('5 个');
  expect(await hasFile(await put.mock.results[0].value)).toBe(false);
  const { body: job } = answers.find(({ status }) => status === 200);
  await take('station', job, 'cancel');
  expect([(await ask()).status, (await take('station', job, 'retry')).status]).toEqual([200, 429]);
});

test('every account has the page, and the system manager also sees, retries and cancels scheduled work there', async () => {
  vi.spyOn(console, 'error').mockImplementation(noop);
  const run = vi
    .fn()
    .mockRejectedValueOnce(new Error('secret'))
    .mockImplementationOnce((_, signal) => once(signal, 'abort').then(() => signal.throwIfAborted()))
    .mockResolvedValue(msg('已保存'));
  await city.sql(
    "insert into qiping.background_job (kind, title, subject, state, time) values ('scheduled', '', 'tidy', 'waiting', now())",
  );
  shift({ tidy: { title: '整理', schedule: '0 0 29 2 *', run } });
  const shows = (row) => expect.poll(() => listed('admin')).toMatchObject([{ title: '整理', ...row }]);
  await shows({ state: 'failed', outcome: '运行出错，原因见服务器的日志' });
  for (const login of DEMO_LOGINS) expect(await listed(login)).toHaveLength(login === 'admin' ? 1 : 0);
  const [{ id }] = await listed('admin');
  expect((await city.act('cityAdmin', PAGE, 'retry', { id })).status).toBe(404);
  await city.act('admin', PAGE, 'retry', { id });
  await shows({ state: 'running' });
  await city.act('admin', PAGE, 'cancel', { id });
  await city.act('admin', PAGE, 'retry', { id });
  await shows({ state: 'done', outcome: '已保存' });
});
