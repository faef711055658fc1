/** Who was active, and who was not, is read from each cylinder's last filling, and is what all the fillings would say. */
import fc from 'fast-check';
import { map, pick } from 'lodash-es';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { operatorContext } from '../../../../app/install.ts';
import { dayOf, shiftDay } from '../../../../engine/schema/calendar.ts';
import { storedFields } from '../../../../engine/schema/fields.ts';
import { columnOf } from '../../../../engine/server/database/tables.ts';
import { cellsOf } from '../../../../engine/testing/export-checks.ts';
import { useCity } from '../../../support/city.ts';
import { withoutRollups } from '../../../support/rollups.ts';
import { schemasWith } from '../../../support/schemas.ts';

const city = useCity({
  staysWhole: true,
  schemas: {
    'entities/filling.json': {
      fields: {
        isHome: {
          title: '本站',
          type: 'boolean',
          cases: { yes: { when: { stationId: 1 }, value: true }, no: { value: false } },
        },
      },
    },
    'pages/Test/Home.json': {
      extends: 'active-list',
      endpoint: null,
      source: { groupBy: ['isHome', 'cylinderBarcode', 'cylinderId'] },
      columns: { isHome: {} },
      drill: null,
    },
    'pages/Test/Filled.json': {
      extends: 'active-list',
      endpoint: null,
      source: { where: null },
      drill: null,
    },
  },
});
const ACTIVE_LIST = '/api/samr/CylinderFilling/ActiveCylinderDetail';
const ACTIVE_SUMMARY = '/api/samr/CylinderFilling/ActiveCylinderSummarry';
const DORMANT = '/api/data/DataAnalysis/DormantCylinders';
const inDays = (days) => shiftDay(dayOf(new Date()), { days });
const CYLINDERS = 4;

/** A few cylinders in use that were registered long ago. Nothing else has been filled. */
let ids, otherColumns;
beforeAll(async () => {
  const filled = await city.sql(`
    select cylinder.id from cylinder join filling on cylinder_id = cylinder.id
    where cylinder.category = 1 and approval_status = 3 and cylinder_status = 0 and cylinder.division_code = '110105'
    group by 1 order by count(*) desc, 1 limit ${CYLINDERS}`);
  ids = map(filled, 'id');
  await city.sql(`update cylinder set approved_time = '2001-01-01' where id = any ($1)`, ids);
  await city.sql('delete from filling where cylinder_id <> all ($1)', ids);
  const filling = operatorContext(city.runtime).catalog.entities.get('filling');
  otherColumns = storedFields(filling)
    .map(columnOf)
    .filter((name) => !['begin_time', 'filling_guid'].includes(name))
    .join(', ');
});

const cylinder = fc.nat(CYLINDERS - 1);
/** Few enough days for fillings to meet on one, on both sides of today and of each period's start. */
const noon = fc
  .constantFrom(-400, -200, -90, -89, -30, -1, 0, 1, 3)
  .map((days) => `${inDays(days)}T12:00:00+08:00`);
const newest = (index, skipped) =>
  `(select id from filling where cylinder_id = ${ids[index]} order by begin_time desc, id limit 1 offset ${skipped})`;
const change = fc.oneof(
  fc.tuple(cylinder, noon).map(
    ([index, time]) =>
      () => `insert into filling (begin_time, filling_guid, ${otherColumns})
        select '${time}', gen_random_uuid(), ${otherColumns} from filling where id = ${newest(index, 0)}`,
  ),
  fc
    .tuple(
      cylinder,
      fc.nat(1),
      fc.oneof(
        noon.map((time) => `begin_time = '${time}'`),
        fc.constantFrom(
          `state = 'voided'`,
          `state = 'recorded'`,
          `state = 'explained'`,
          'station_id = 2',
          'owner_id = 2',
          `division_code = '110108', owner_division_code = '110108'`,
          `cylinder_barcode = 'RELABELLED'`,
          'filling_weight = null',
          'filling_weight = 7.5',
        ),
      ),
    )
    .map(
      ([index, skipped, set]) =>
        () =>
          `update filling set ${set} where id = ${newest(index, skipped)}`,
    ),
  cylinder.map(
    (index) => () => `delete from filling where id = ${newest(index, 0)} and ${newest(index, 1)} > 0`,
  ),
  fc.tuple(cylinder, fc.constantFrom([3, 0], [3, 0], [3, 2], [3, 5], [1, 0])).map(
    ([index, [approval, status]]) =>
      () =>
        `update cylinder set approval_status = ${approval}, cylinder_status = ${status} where id = ${ids[index]}`,
  ),
);

test(
  'after any changes, the reports of any period are what they are from the rows',
  { tags: ['soak'] },
  async () => {
    let active = 0;
    const period = fc.record({
      BeginTimeStart: fc.constantFrom(undefined, inDays(-89), inDays(-1), `${inDays(-30)} 12:00`),
      BeginTimeEnd: fc.constantFrom(undefined, inDays(0), inDays(1), inDays(-1)),
    });
    await fc.assert(
      fc.asyncProperty(
        fc.array(change, { minLength: 1, maxLength: 4 }),
        period,
        fc.constantFrom('admin', 'district', 'station'),
        async (changes, params, login) => {
          for (const statement of changes) await city.sql(statement());
          const read = () =>
            Promise.all([
              city.get(login, ACTIVE_LIST, params),
              city.get(login, ACTIVE_LIST, { ...params, CountPerPage: 2, PageIndex: 2 }),
              city.get(login, ACTIVE_LIST, { ...params, SortField: 'fillingCount' }),
              city.get(login, ACTIVE_LIST, { ...params, Without: 'lastTime,fillingCount' }),
              city.get('admin', '/api/data/Test/Home', params),
              city.get(login, ACTIVE_SUMMARY, params),
              city.get(login, '/api/samr/CylinderFilling/fillingsummary', params),
              city.get('district', DORMANT, { CountPerPage: 500 }),
            ]);
          const answers = await read();
          expect(answers).toEqual(await withoutRollups(city, read));
          active += answers[0].totalCount;
        },
      ),
      { seed: 20_270_101, numRuns: 50 },
    );
    expect(active).toBeGreaterThan(50);
  },
);

test('rows without the key keep their group, even if the field has since become required', async () => {
  const key = operatorContext(city.runtime).catalog.entities.get('filling').fields.get('cylinderId');
  key.required = true;
  onTestFinished(() => void (key.required = false));
  const read = () => city.get('admin', '/api/data/Test/Filled', { CountPerPage: 500 });
  const answer = await read();
  expect(map(answer.list, 'serialNumber')).toContain(null);
  expect(answer).toEqual(await withoutRollups(city, read));
});

test('a voided last filling gives way to the one before, also in the export', async () => {
  const [id] = ids;
  await city.sql(`update cylinder set approval_status = 3, cylinder_status = 0 where id = ${id}`);
  for (const days of [-5, -3])
    await city.sql(`insert into filling (begin_time, filling_guid, ${otherColumns})
      select '${inDays(days)}T08:00:00+08:00', 'day${days}', ${otherColumns} from filling where id = ${newest(0, 0)}`);
  await city.sql(`delete from filling where filling_guid not like 'day%'`);
  await city.sql(`update filling set state = 'recorded', filling_weight = 10`);
  const read = async () => pick(await city.get('admin', ACTIVE_LIST), 'totalCount', 'summary');
  const lastOf = (fillingCount, days) => ({
    totalCount: 1,
    summary: {
      fillingCount,
      fillingWeightSum: fillingCount * 10,
      lastTime: `${inDays(days)}T08:00:00+08:00`,
    },
  });
  expect(await read()).toEqual(lastOf(2, -3));
  await city.sql(`update filling set state = 'voided' where filling_guid = 'day-3'`);
  expect(await read()).toEqual(lastOf(1, -5));
  expect(cellsOf(await city.get('admin', ACTIVE_LIST, { isExport: true }), true)[1]).toEqual(
    expect.arrayContaining(['1', `${inDays(-5)} 08:00:00`]),
  );
});

test('they read the last times, unless the period has ended or a barcode is sought', async () => {
  await city.sql(`update filling set state = 'recorded'`);
  const ask = async () => [
    (await city.get('admin', ACTIVE_LIST)).totalCount,
    (await city.get('admin', ACTIVE_LIST, { BeginTimeEnd: inDays(0) })).totalCount,
    (await city.get('admin', ACTIVE_SUMMARY)).summary.activeCount,
    (await city.get('admin', DORMANT)).totalCount,
    (await city.get('admin', ACTIVE_LIST, { BeginTimeEnd: inDays(-1) })).totalCount,
    (await city.get('admin', ACTIVE_LIST, { Barcode: barcode })).totalCount,
  ];
  const [{ barcode }] = await city.sql('select cylinder_barcode as barcode from filling');
  const [, , , dormant] = await ask();
  expect(await ask()).toEqual([1, 1, 1, dormant, 1, 1]);
  await city.sql('delete from filling_rollup_recency');
  expect(await ask()).toEqual([0, 0, 0, dormant + 1, 1, 1]);
});

test.each([
  [{ time: 'beginTime', lastOf: 'operatorName' }, '"lastOf" takes a ref or a code'],
  [{ lastOf: 'cylinderId' }, 'needs a "time"'],
  [{ time: 'beginTime', lastOf: 'cylinderId', sums: ['fillingWeight'] }, 'keeps neither "filled" nor "sums"'],
])('%j is refused', (own, cause) => {
  const schemas = schemasWith({ 'entities/filling.json': { rollups: { own: { by: ['state'], ...own } } } });
  expect(map(schemas.check(), 'message')).toEqual([expect.stringContaining(cause)]);
});
