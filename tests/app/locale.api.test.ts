import { map, noop } from 'lodash-es';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { entitiesOf } from '../../app/assemble.ts';
import { operatorContext } from '../../app/install.ts';
import { formatInstant } from '../../engine/schema/calendar.ts';
import { withParams } from '../../engine/schema/url.ts';
import { rollupTableOf } from '../../engine/server/database/rollup-tables.ts';
import { findDrift } from '../../engine/server/database/tables.ts';
import { runIfDue } from '../../engine/server/jobs/scheduled.ts';
import { checkNotInFuture } from '../../engine/server/write/draft.ts';
import { cellsOf } from '../../engine/testing/export-checks.ts';
import { useBerlinProject } from '../support/berlin-project.ts';
import { inTimeZone } from '../support/time-zone.ts';

const app = useBerlinProject();

/** The first and the last second of the days on which the clocks change, and the seconds beside them. */
const VISITS = {
  saturday: '2024-03-30T23:59:59+01:00',
  shortFirst: '2024-03-31T00:00:00+01:00',
  shortLast: '2024-03-31T23:59:59+02:00',
  april: '2024-04-01T00:00:00+02:00',
  longFirst: '2024-10-27T00:00:00+02:00',
  summer: '2024-10-27T02:45:00+02:00',
  winter: '2024-10-27T02:15:00+01:00',
  longLast: '2024-10-27T23:59:59+01:00',
  monday: '2024-10-28T00:00:00+01:00',
};

const read = (page, params) => app.get('admin', `/api/data/Visits/${page}`, params);
const names = async (params, page = 'List') => map((await read(page, params)).list, 'name');
/** The periods that have visits. */
const totals = async (page, params) =>
  (await read(page, { ...params, CountPerPage: 500 })).list.flatMap(({ time, total }) =>
    total > 0 ? [[time, total]] : [],
  );
const between = (start, end) => ({ TimeStart: start, TimeEnd: end });
const inLanguage = (language, url, init) =>
  app.call('admin', url, { ...init, headers: { 'accept-language': language } });
const exported = async (language, params) =>
  (await inLanguage(language, withParams('/api/data/Visits/List', { isExport: true, ...params }))).body;

async function add(page, values) {
  const { status, body } = await app.act('admin', `Visits/${page}`, 'add', values);
  expect(status, JSON.stringify(body)).toBe(200);
  return body.id;
}

/** The rows that a test adds are removed after it. */
function removeLater() {
  onTestFinished(async () => void (await app.sql('delete from visit where room_id is null')));
}

async function upload(content) {
  removeLater();
  const body = new FormData();
  body.set('file', new Blob([content]), 'visits');
  return (await app.call('admin', '/api/import/visit', { method: 'POST', body })).body;
}

function setClock(now) {
  vi.useFakeTimers({ now: new Date(now), toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
}

let roomId;

beforeAll(async () => {
  roomId = await add('Rooms', { name: 'Hall' });
  for (const [name, time] of Object.entries(VISITS))
    await add('List', { name, time: new Date(time).toISOString(), purpose: 'repair', roomId });
});

describe('a project in Berlin', () => {
  test('sends each time with the offset that it had, and orders lists and timelines by the real time', async () => {
    expect(map((await read('List')).list, 'time')).toEqual(Object.values(VISITS));
    const { list } = await app.get('admin', '/api/detail/room/history', { Id: roomId });
    expect(map(list, 'row.name')).toEqual(Object.keys(VISITS).reverse());
  });

  test.each([
    ['2024-03-31', '2024-03-31', ['shortFirst', 'shortLast']],
    ['2024-03', '2024-03', ['saturday', 'shortFirst', 'shortLast']],
    ['2024-03-31', '2024-10-26', ['shortFirst', 'shortLast', 'april']],
    ['2024-10-27', '2024-10-27', ['longFirst', 'summer', 'winter', 'longLast']],
    ['2024-10-27T02:45:00+02:00', '2024-10-27 02:15', ['summer', 'winter']],
  ])('finds and counts from %s to %s the visits %j', async (start, end, expected) => {
    const { list, totalCount } = await read('List', between(start, end));
    expect([map(list, 'name'), totalCount]).toEqual([expected, expected.length]);
    expect((await read('ByMonth', between(start, end))).summary.total).toBe(expected.length);
  });

  test('groups by its own days, months and hours, and opens the rows behind each count', async () => {
    expect(await totals('ByDay')).toEqual([
      ['2024-03-30', 1],
      ['2024-03-31', 2],
      ['2024-04-01', 1],
      ['2024-10-27', 4],
      ['2024-10-28', 1],
    ]);
    expect(await totals('ByMonth')).toEqual([
      ['2024-03', 3],
      ['2024-04', 1],
      ['2024-10', 5],
    ]);
    expect(await totals('ByHour')).toEqual([
      ['00:00', 4],
      ['02:00', 2],
      ['23:00', 3],
    ]);
    for (const page of ['ByHour', 'ByDay', 'ByMonth'])
      for (const { key, total } of (await read(page, { SortField: 'total', SortOrder: 'desc' })).list)
        expect((await read(page, { DrillColumn: 'total', DrillRow: key })).list, key).toHaveLength(total);
  });

  test('takes the totals of whole days from a roll-up that agrees with the rows', async () => {
    const visit = app.runtime.schemas.catalog().entities.get('visit');
    const table = rollupTableOf(visit, visit.rollups[0]);
    // The roll-up has no names, so a search by name reads the rows.
    const byRows = { ...between('2024-03-31', '2024-10-27'), Name: 'r' };
    expect(await totals('ByDay', byRows)).toEqual([
      ['2024-03-31', 2],
      ['2024-04-01', 1],
      ['2024-10-27', 3],
    ]);

    await app.sql(`update ${table} set row_count = row_count * 10`);
    onTestFinished(async () => void (await app.sql(`update ${table} set row_count = row_count / 10`)));
    expect(await totals('ByMonth', between('2024-03-31', '2024-10-27'))).toEqual([
      ['2024-03', 20],
      ['2024-04', 10],
      ['2024-10', 40],
    ]);
  });

  test('needs a migration that counts the roll-up again if its zone is changed', async () => {
    const drift = () => findDrift(app.runtime.database.sql, entitiesOf(app.runtime.schemas), {});
    expect((await drift()).statements).toEqual([]);
    inTimeZone('America/New_York');
    expect((await drift()).statements.join('\n')).toMatch(/another time zone[^]*'America\/New_York'/);
  });

  test.each([
    ['2024-03-30T23:00:00Z', '2024-03-31', ['shortFirst', 'shortLast']],
    ['2024-03-31T22:00:00Z', '2024-04-01', ['april']],
    ['2024-10-27T22:59:59Z', '2024-10-27', ['longFirst', 'summer', 'winter', 'longLast']],
  ])('has at %s the day %s as today', async (now, today, expected) => {
    setClock(now);
    removeLater();
    expect(await names({}, 'Today')).toEqual(expected);
    await add('List', { name: 'new', time: '2020-01-01 12:00' });
    expect((await read('List', { Name: 'new' })).list).toMatchObject([
      { bookedAt: expect.stringContaining(today) },
    ]);
    expect(JSON.stringify((await app.get('admin', '/api/pages/Visits/Today')).filters)).toContain(today);
    const { headers } = await app.call('admin', '/api/data/Visits/List?isExport=true');
    expect(headers.get('content-disposition')).toContain(today);
    const time = formatInstant(new Date(now));
    expect(checkNotInFuture(operatorContext(app.runtime), { time }, 'time')).toBeUndefined();
  });

  test('imports a time without an offset as its own', async () => {
    const csv = 'Guest;Arrival\nnew 1;31.03.2024 01:30\nnew 2;31.03.2024 03:30\nnew 3;2024-10-27T00:30:00Z\n';
    expect(await upload(csv)).toMatchObject({ accepted: 3 });
    expect(map((await read('List', { Name: 'new' })).list, 'time')).toEqual([
      '2024-03-31T01:30:00+01:00',
      '2024-03-31T03:30:00+02:00',
      '2024-10-27T02:30:00+02:00',
    ]);
  });

  test('runs a nightly job once in the hour that is repeated, unless it is asked to run again', async () => {
    const run = vi.fn();
    const options = { contextOf: () => operatorContext(app.runtime), signal: new AbortController().signal };
    const runsAfter = async (time, data) => {
      const boss = { fetch: async () => [{ id: time, data, createdOn: new Date(time) }], complete: noop };
      await runIfDue(boss, 'nightly', { schedule: '30 2 * * *', run }, options);
      return run.mock.calls.length;
    };
    expect(await runsAfter('2024-10-27T02:30:05+02:00', { byClock: true })).toBe(1);
    expect(await runsAfter('2024-10-27T02:30:05+01:00', { byClock: true })).toBe(1);
    expect(await runsAfter('2024-10-27T02:40:00+01:00', {})).toBe(2);
  });
});

describe('a language that only a locale file gives', () => {
  test("translates the project's texts and core's, and falls back to English", async () => {
    const { body: page } = await inLanguage('de-AT,de;q=0.9', '/api/pages/Visits/List');
    expect(map(page.columns, 'title')).toEqual(['Gast', 'Ankunft', 'Gebucht', 'Zweck']);
    expect(map(page.actions, 'title')).toEqual(['Hinzufügen', 'Import']);
    const refusal = await inLanguage('de', page.actions[0].url, { json: { time: '2024-01-01 12:00' } });
    expect(refusal.body.Message).toBe('Gast: darf nicht leer sein');
  });

  test('is not Chinese for a reader who asks for that, since the project does not list it', async () => {
    const { body: page } = await inLanguage('zh-CN', '/api/pages/Visits/List');
    expect(map(page.actions, 'title')).toEqual(['Add', 'Import']);
    expect((await app.call(null, '/api/locales/zh')).status).toBe(404);
  });

  test('has an export that imports again with the same times', async () => {
    const file = await exported('de');
    const [header, ...rows] = cellsOf(file);
    expect(header).toEqual(['Gast', 'Ankunft', 'Gebucht', 'Zweck']);
    expect(map(rows.slice(4, 7), 1)).toEqual([
      '2024-10-27 00:00:00',
      '2024-10-27 02:45:00+02:00',
      '2024-10-27 02:15:00',
    ]);
    expect(rows[0][3]).toBe('Reparatur');

    expect(await upload(file)).toMatchObject({ accepted: rows.length });
    const copies = await app.sql(
      'select name, time, purpose from visit group by 1, 2, 3 having count(*) = 2',
    );
    expect(copies).toHaveLength(rows.length);
  });

  test("sorts text in Unicode's order", async () => {
    await upload(
      'Gast,Ankunft\nnew Zoe,2024-01-01 12:00\nnew Ärzte,2024-01-01 12:00\nnew bank,2024-01-01 12:00',
    );
    expect(await names({ Name: 'new', SortField: 'name', SortOrder: 'asc' })).toEqual([
      'new Ärzte',
      'new bank',
      'new Zoe',
    ]);
  });

  test('does not read a file in a Western code page as Chinese', async () => {
    const csv = 'Gast;Ankunft\nnew Müller;2024-01-01 12:00\nnew Meier;2024-01-01 12:00\n';
    const result = await upload(Buffer.from(csv, 'latin1'));
    expect(await names({ Name: 'new' })).toEqual(['new Meier']);
    expect(JSON.stringify(result)).toContain('.xlsx');
  });
});
