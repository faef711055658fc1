/** The scan, what becomes of its warnings, the problem ledger, and the scheduler. */
import { once } from 'node:events';
import { map, sortBy, times, uniq } from 'lodash-es';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { operatorContext } from '../../../app/install.ts';
import { formatInstant } from '../../../engine/schema/calendar.ts';
import { msg } from '../../../engine/schema/messages.ts';
import { runJob } from '../../../engine/server/jobs/scheduled.ts';
import { runSchedule } from '../../../engine/server/jobs/scheduler.ts';
import { shiftWeek, startOf, weekOf } from '../../../plugins/warnings/finding.ts';
import { scanJob } from '../../../plugins/warnings/server/scan.ts';
import { useCity } from '../../support/city.ts';
import { qiping } from '../../support/command.ts';
import { day, useOffice } from '../../support/workflows.ts';
import { filled, useScales } from '../../support/filling-records.ts';

const [WARNINGS, PROBLEMS] = ['DataAnalysis/AiWarning', 'Regulatory/ProblemRecord'];
const city = useCity();
const scales = useScales(city);
const office = useOffice(city);

const scan = async () => (await scanJob.run(operatorContext(city.runtime))).values.count;
const warnings = async (login, params = {}) => (await city.get(login, `/api/data/${WARNINGS}`, params)).list;
const evidence = async (login, { id }, tab = 'fillings') =>
  (await city.get(login, `/api/detail/warning/${tab}`, { Id: id, CountPerPage: 500 })).list;
const during = (weeksAgo, seconds) =>
  formatInstant(new Date(startOf(shiftWeek(weekOf(Date.now()), -weeksAgo)) + (40_001 + seconds) * 1000));

/** Fillings of S0001's on a scale of their own, four seconds apart. */
async function hurry(balance, weeksAgo, count = 6, from = 0) {
  const records = times(count, (index) =>
    filled(`${balance}-${from + index}`, during(weeksAgo, (from + index) * 4), { balance }),
  );
  await scales.fillings(records);
  return records;
}

async function raised(balance) {
  await hurry(balance, 15);
  expect(await scan()).toBe(1);
  return (await warnings('district'))[0];
}

describe('the scan', () => {
  test("has found each kind of the demo's forgeries, and nothing against its own stations", async () => {
    const found = await city.sql('select id, kind, state, station_id as "stationId" from warning');
    expect([uniq(map(found, 'kind')).length, uniq(map(found, 'state')).length]).toEqual([5, 4]);
    expect(found.filter(({ stationId }) => stationId <= 2)).toEqual([]);
    for (const warning of found)
      expect(
        await evidence('city', warning, warning.kind === 'bulkChecks' ? 'checks' : 'fillings'),
      ).not.toEqual([]);
    await city.sql('delete from warning_scan');
    expect(await scan()).toBe(0);
  });

  test('judges records however late they come, adds to an open warning, and leaves a dismissed one alone', async () => {
    const first = await hurry('LATE', 30);
    expect(await Promise.all([scan(), scan()]).then(sortBy)).toEqual([0, 1]);
    const [warning] = await warnings('district');
    expect(warning).toMatchObject({
      kind: 'tooFast',
      state: 'open',
      week: weekOf(Date.parse(during(30, 0))),
    });
    expect(map(await evidence('district', warning), 'fillingGuid')).toEqual(
      map(first, 'fillingGuid').slice(0, 5),
    );

    await hurry('LATE', 30, 2, 6);
    expect(await scan()).toBe(0);
    expect((await warnings('district'))[0].grounds[1]).toEqual({ name: '过快的次数', value: '7 / 8' });

    expect(await office.refused('district', WARNINGS, 'dismiss', { id: warning.id })).toMatch(/^400/);
    await office.done('district', WARNINGS, 'dismiss', { id: warning.id, opinion: '调试' });
    await hurry('LATE', 30, 2, 8);
    expect(await scan()).toBe(0);
    expect((await warnings('district'))[0]).toMatchObject({ id: warning.id, state: 'dismissed' });
    expect(await evidence('district', warning)).toHaveLength(7);
  });

  test('reads no week again in which nothing has arrived, and one that is stopped loses nothing', async () => {
    await hurry('SEEN', 20);
    await expect(scanJob.run(operatorContext(city.runtime), AbortSignal.abort())).rejects.toThrow();
    expect(await scan()).toBe(1);
    await city.sql(`update warning set fingerprint = 'forgotten' where fingerprint like '%SEEN'`);
    expect(await scan()).toBe(0);
  });

  test("sees a cloned tag when the owner's record comes last, and keeps it as evidence once voided", async () => {
    await city.sql('update station set longitude = 116 + id / 2.0, latitude = 40 where id <= 2');
    const barcode = await scales.register();
    const [genuine, copy] = [filled(barcode, during(2, 300)), filled(barcode, during(2, 0))];
    await scales.fillings(copy, 'S0002');
    expect(await scan()).toBe(0);
    await scales.fillings(genuine);
    const scanned = async (login) => (await office.done(login, WARNINGS, 'scan', {})).warnings[0].Message;
    // The warning is against S0002, which is in another district.
    expect(await scanned('district')).toBe('分析完成，新增预警 0 条');
    const [warning] = await warnings('city', { StationId: 2 });
    expect(map(warning.grounds, 'value')).toEqual(['42.6 km', '5 min', '32 min', barcode]);
    await office.done('city', 'GasCylinder/FillingList', 'void', {
      fillingGuid: copy.fillingGuid,
      voidReason: '伪造',
    });
    expect(await evidence('city', warning)).toMatchObject([
      { fillingGuid: copy.fillingGuid, voidTime: expect.any(String) },
      { fillingGuid: genuine.fillingGuid, voidTime: null },
    ]);
    expect((await city.call('district', `/api/detail/warning/fillings?Id=${warning.id}`)).status).toBe(404);
  });
});

test('a station sees no warning, and an English reader gets its grounds in English', async () => {
  const { id } = await raised('HIDDEN');
  for (const url of [
    `/api/data/${WARNINGS}`,
    '/api/data/DataAnalysis/WarningSummary',
    `/api/detail/warning?Id=${id}`,
  ])
    expect((await city.call('station', url)).status).toBe(403);
  expect(await office.refused('station', WARNINGS, 'scan', {})).toMatch(/^403/);
  const { body } = await city.call('district', `/api/detail/warning?Id=${id}`, {
    headers: { 'accept-language': 'en' },
  });
  expect(JSON.stringify([body.reason, body.grounds])).not.toMatch(/\p{Script=Han}/u);
});

test('a warning becomes one problem, however many file it at once', async () => {
  const { id, warningNo } = await raised('FILED');
  const answers = await Promise.all(
    ['district', 'city'].map((login) => city.act(login, WARNINGS, 'file', { id })),
  );
  expect(sortBy(map(answers, 'status'))).toEqual([200, 409]);
  expect(
    (await city.get('station', '/api/samr/ProblemRecord/list', { SourceNo: warningNo })).list,
  ).toMatchObject([
    {
      source: 'warning',
      state: 'rectifying',
      deadline: day(15),
      description: expect.stringContaining('秤号 FILED'),
    },
  ]);
  expect((await warnings('district'))[0]).toMatchObject({ state: 'filed', problemState: 'rectifying' });
});

describe('a problem', () => {
  const form = { stationId: 1, title: '灭火器过期' };

  test('is refused with the cause', async () => {
    const refused = (login, more) => office.refused(login, PROBLEMS, 'add', { ...form, ...more });
    expect(await refused('district', { deadline: day(-1) })).toBe('400 整改期限：不能早于今天');
    expect(await refused('district', { source: 'warning' })).toContain('请在智能预警中');
    expect(await refused('district', { stationId: 2 })).toMatch(/^404/);
    expect(await refused('station')).toMatch(/^403/);
  });

  test('is overdue from the day after its deadline, stays late once rectified, and is closed by no station', async () => {
    const { id } = await office.done('district', PROBLEMS, 'add', { ...form, deadline: day(3) });
    const extension = { id, deadline: day(2), extendReason: '等配件' };
    expect(await office.refused('district', PROBLEMS, 'extend', extension)).toContain('不能早于原来的期限');
    const standing = async () => {
      const { summary } = await city.get('district', '/api/data/DataAnalysis/RectificationSummary', {
        StationId: 1,
      });
      return [
        (await city.row('station', PROBLEMS, { id })).timeliness,
        summary.overdue,
        summary.late,
        summary.closed,
      ];
    };
    await city.sql('update problem set deadline = $2 where id = $1', id, day(0));
    expect(await standing()).toEqual(['inTime', 0, 0, 0]);
    await city.sql('update problem set deadline = $2 where id = $1', id, day(-1));
    expect(await standing()).toEqual(['overdue', 1, 0, 0]);
    expect(await office.refused('station2', PROBLEMS, 'rectify', { id, remedy: '已更换' })).toMatch(/^404/);
    await office.done('station', PROBLEMS, 'rectify', { id, remedy: '已更换' });
    for (const action of ['close', 'cancel', 'extend'])
      expect(await office.refused('station', PROBLEMS, action, { id })).toMatch(/^403/);
    await office.done('district', PROBLEMS, 'close', { id });
    expect(await standing()).toEqual(['late', 0, 1, 1]);
  });

  test('that the city recorded is not a district’s to put off, and keeps every round', async () => {
    const { id } = await office.done('city', PROBLEMS, 'add', { stationId: 1, title: '市局发现' });
    for (const [action, form] of [
      ['extend', { deadline: day(90), extendReason: '缓一缓' }],
      ['cancel', { reviewOpinion: '算了' }],
      ['edit', { severity: 'general' }],
    ])
      expect(await office.refused('district', PROBLEMS, action, { id, ...form })).toMatch(/^403/);
    await office.done('station', PROBLEMS, 'rectify', { id, remedy: '第一次' });
    await office.done('district', PROBLEMS, 'sendBack', { id, reviewOpinion: '不够' });
    await office.done('station', PROBLEMS, 'rectify', { id, remedy: '第二次' });
    await office.done('district', PROBLEMS, 'close', { id });
    const { list } = await city.get('station', '/api/detail/problem/steps', { Id: id });
    expect(list.map(({ details }) => details?.[0]?.value)).toEqual(['第一次', '不够', '第二次', undefined]);
  });
});

describe('jobs', () => {
  function startShifts(jobs, count) {
    const stop = new AbortController();
    const runtime = {
      ...city.runtime,
      registry: { ...city.runtime.registry, jobs: new Map(Object.entries(jobs)) },
    };
    const shift = { contextOf: () => operatorContext(runtime), signal: stop.signal };
    const ended = Promise.all(times(count, () => runSchedule(runtime, shift)));
    return () => (stop.abort(), ended);
  }
  function watchErrors() {
    const errors = vi.spyOn(console, 'error').mockImplementation(() => undefined);
    onTestFinished(() => errors.mockRestore());
    return errors;
  }
  const states = (name) => async () =>
    map(await city.sql('select state from pgboss.job where name = $1', name).catch(() => []), 'state');

  test('run once among several schedulers, beside one that fails, and a run that is stopped waits to be taken again', async () => {
    const errors = watchErrors();
    // Due now, and not again in this test.
    const schedule = `${new Date(Date.now() + 15_000).getUTCMinutes()} * * * *`;
    const counted = vi.fn(async () => msg('已保存'));
    const failing = () => Promise.reject(new Error('broken'));
    const endless = async (_, signal) => {
      await once(signal, 'abort');
      signal.throwIfAborted();
    };
    const jobs = {
      counted: { schedule, run: counted },
      failing: { schedule, run: failing },
      endless: { schedule, run: endless },
    };
    const stop = startShifts(jobs, 3);
    try {
      for (const [name, state] of Object.entries({
        counted: 'completed',
        failing: 'retry',
        endless: 'active',
      }))
        await expect.poll(states(name), { timeout: 40_000 }).toEqual([state]);
    } finally {
      await stop();
    }
    expect([counted.mock.calls.length, await states('endless')()]).toEqual([1, ['retry']]);
    expect(map(errors.mock.calls, 0)).toEqual(['The job "failing" failed:']);
  });

  test('do not start once the server is stopping', async () => {
    const run = vi.fn();
    const starting = runJob({ run }, () => operatorContext(city.runtime), AbortSignal.abort());
    await expect(starting).rejects.toThrow('aborted');
    expect(run).not.toHaveBeenCalled();
  });

  // Who loses which race differs from round to round.
  test('get their tables and queues from schedulers that start together', { repeats: 4 }, async () => {
    await city.sql('drop schema if exists pgboss cascade');
    const errors = watchErrors();
    const job = { schedule: '0 0 29 2 *', run: async () => msg('已保存') };
    const stops = times(6, (index) => startShifts({ [`own${index}a`]: job, [`own${index}b`]: job }, 1));
    try {
      await expect
        .poll(() => city.sql("select 1 from pgboss.schedule where name like 'own%'").catch(() => []))
        .toHaveLength(12);
    } finally {
      await Promise.all(stops.map((stop) => stop()));
    }
    expect(errors.mock.calls).toEqual([]);
  });

  test('are named by the command line', () => {
    expect(qiping({}, 'job', 'warning')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('"warnings"'),
    });
  });
});
