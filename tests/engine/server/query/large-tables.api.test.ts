/** What makes large tables quick never changes an answer. */
import fc from 'fast-check';
import { sql } from 'kysely';
import { map, range, sumBy } from 'lodash-es';
import { expect, test } from 'vitest';
import { operatorContext } from '../../../../app/install.ts';
import { allOf } from '../../../../engine/schema/conditions.ts';
import { storedFields } from '../../../../engine/schema/fields.ts';
import { queryRows } from '../../../../engine/server/database/database.ts';
import { columnOf } from '../../../../engine/server/database/tables.ts';
import { countSql } from '../../../../engine/server/query/query.ts';
import { LIST, useCity } from '../../../support/city.ts';
import { withoutRollups } from '../../../support/rollups.ts';
import { schemasWith } from '../../../support/schemas.ts';
import { buildIds } from '../../../../engine/server/query/sql/select.ts';
import { skipEarlierDays, rewritePage } from '../../../../engine/server/query/rewrite/paging.ts';
import { countRows, readRows } from '../../../../engine/server/query/read.ts';
import { createRollup } from '../../../../engine/server/database/rollup-tables.ts';

const city = useCity({ staysWhole: true });

test.each(['district', 'station'])(
  'every page of %s is the same from roll-ups as from the rows',
  { tags: ['soak'] },
  async (login) => {
    await city.sql(`update filling set operator_name = null, group_code = null where id % 7 = 0`);
    await city.sql(
      `update filling set delivery_time = case when delivery_time is null then begin_time end where id % 5 = 0`,
    );
    await city.sql(`update cylinder set black_list = not black_list, issued_no = null where id % 11 = 0`);
    await city.sql(`delete from filling where id % 13 = 0`);
    const { pages } = operatorContext(city.runtime).catalog;
    const rolledUp = (await city.get(login, '/api/pages')).filter(({ id }) => {
      const { hasSource, requireFilter, report, list } = pages.get(id);
      return (
        hasSource &&
        !requireFilter &&
        (report?.sides ?? [list]).some(({ entity }) => entity.rollups.length > 0)
      );
    });
    expect(rolledUp.length).toBeGreaterThan(20);
    for (const { id, url } of rolledUp)
      expect(await city.get(login, url), id).toEqual(await withoutRollups(city, () => city.get(login, url)));
  },
);

test('a roll-up tells whether a filled field has a value, and the rows tell which', async () => {
  const { url } = (await city.get('city', '/api/pages')).find(({ id }) => id === 'GasCylinder/DeliveryList');
  const count = async (params) => (await city.get('city', url, params)).totalCount;
  const all = await count({});
  expect(all).toBeGreaterThan(0);
  await city.sql('update filling_rollup_operators set row_count = row_count * 2');
  expect([await count({}), await count({ DeliveryTimeStart: '2000-01-01' })]).toEqual([all * 2, all]);
  expect(await withoutRollups(city, () => count({}))).toBe(all);
});

test.each(['asc', 'desc'])('a far row is found through its month and its day, in %s order', async (order) => {
  const context = operatorContext(city.runtime);
  const { entity, where } = context.catalog.pages.get('GasCylinder/FillingList').list;
  const time = entity.fields.get('beginTime');
  const since = { kind: 'compare', path: [time], op: 'gte', value: { days: -100 } };
  const sort = { field: time, order };
  // Rows on either side of midnight, and many at one instant.
  await city.sql(`update filling set begin_time = date_trunc('day', begin_time, 'Asia/Shanghai')
    - id % 2 * interval '1 second' where id % 3 = 0`);
  const idsFrom = async ({ scan, offset }) =>
    map(await queryRows(context.db, buildIds(scan, { sort }, sql`offset ${offset}`, context)), 'id');
  for (const asked of [where, allOf(where, since)]) {
    const scan = { entity, where: asked };
    const all = await idsFrom({ scan, offset: 0 });
    for (const offset of [...range(0, all.length, 7), all.length - 1]) {
      const place = await skipEarlierDays({ scan, offset }, sort, context);
      expect(await idsFrom(place)).toEqual(all.slice(offset));
      expect(place.offset).toBeLessThan(all.length / 4);
    }
  }
});

test('a far page has the rows and the numbers that it has without roll-ups', { tags: ['soak'] }, async () => {
  const { entity } = operatorContext(city.runtime).catalog.pages.get('GasCylinder/FillingList').list;
  const columns = storedFields(entity).map(columnOf).join(', ');
  await city.sql(`insert into filling (${columns})
    select ${columns} from filling, generate_series(1, 1000) copy where category = 1 and state <> 'voided' order by copy limit 21000`);
  const { url } = (await city.get('admin', '/api/pages')).find(({ id }) => id === 'GasCylinder/FillingList');
  for (const params of [{}, { SortField: 'beginTime', SortOrder: 'asc' }, { Barcode: '0' }]) {
    const read = () => city.get('admin', url, { ...params, CountPerPage: 500, PageIndex: 41 });
    const far = await read();
    expect(far.list).toHaveLength(500);
    expect(far).toEqual(await withoutRollups(city, read));
  }
});

test(
  'on the way to a far page, a look-up is skipped only while it leaves no row out',
  { tags: ['soak'] },
  async () => {
    const context = operatorContext(city.runtime);
    const entity = context.catalog.entities.get('cylinder');
    const columns = storedFields(entity).map(columnOf).join(', ');
    await city.sql(`insert into cylinder (${columns})
    select ${columns.replace('barcode', `barcode || '-' || copy`)} from cylinder, generate_series(1, 1000) copy
    where category = 1 and approval_status = 3 order by copy limit 22000`);
    const read = () => city.get('city', LIST, { RegulatorId: 1, CountPerPage: 500, PageIndex: 41 });
    const isSkipped = async () => {
      const where = allOf({ kind: 'under', path: [entity.fields.get('regulatorId')], values: [1] });
      const query = { entity, where, select: {} };
      const [{ count }] = await queryRows(context.db, countSql(query, context));
      return (await rewritePage({ scan: query, offset: 20_000 }, query, count, context)).readsIdsFirst;
    };
    for (const [code, skips] of [
      ['110105', true],
      ['110199', true],
      ['120101', false],
    ]) {
      await city.sql(
        `update cylinder set division_code = $1 where id % 50 = 0 or division_code not like '1101%'`,
        code,
      );
      expect(await isSkipped()).toBe(skips);
      const far = await read();
      expect(far.list).toHaveLength(500);
      expect(far).toEqual(await withoutRollups(city, read));
    }
  },
);

test(
  'the rows that a `not` leaves out are taken off the totals, and a group with no others goes',
  { tags: ['soak'] },
  async () => {
    await city.sql(
      `update cylinder set approval_status = (array[0, 1, 2, 3, 3, 3, 4, 9])[id % 8 + 1], cylinder_status = (array[0, 0, 2, 5, 6, 8, 0])[id % 7 + 1]`,
    );
    await city.sql(`update station set is_valid = false where id = 1`);
    await city.sql(`update cylinder set approval_status = 1
    where station_id = 1 or id in (select cylinder_id from filling where owner_id = 1)`);
    const byHand = await city.sql(`
    select '[' || owner_id || ']' as key, count(*) as "fillingCount", count(distinct cylinder_id) as "activeCount"
    from filling join cylinder on cylinder.id = cylinder_id
    where filling.category = 1 and state <> 'voided' and approval_status = 3 and cylinder_status not in (5, 6, 8)
    group by owner_id order by owner_id`);
    const read = () =>
      city.get('admin', '/api/samr/CylinderFilling/ActiveCylinderSummarry', { BeginTimeStart: '2000-01-01' });
    const { list, summary } = await read();
    expect(byHand.length).toBeGreaterThan(3);
    expect(list.filter(({ fillingCount }) => fillingCount !== 0)).toMatchObject(byHand);
    expect(map(list, 'key')).not.toContain('[1]');
    await city.sql('update filling_rollup set row_count = row_count * 2');
    expect((await read()).summary.fillingCount).toBeGreaterThan(summary.fillingCount * 2);
    expect(summary.fillingCount).toBe(sumBy(byHand, 'fillingCount'));
  },
);

test('a time between two instants passes a test exactly when its rounded number does', async () => {
  const context = operatorContext(city.runtime);
  const entity = context.catalog.entities.get('filling');
  const [{ id }] = await city.sql('select min(id) as id from filling');
  const operand = fc.constantFrom(-1, 0, 1, 1.5, 60, 1440, 10_000, 10_001);
  const milliseconds = fc.constantFrom(-301, -300, -299, 0, 299, 300, 301);
  await fc.assert(
    fc.asyncProperty(operand, milliseconds, async (value, off) => {
      const span = value * 60_000 + off;
      await city.sql(`update filling set insert_time = begin_time + interval '${span} ms' where id = ${id}`);
      const shown = (Math.sign(span) * Math.round(Math.abs(span) / 600)) / 100;
      const holding = { gt: shown > value, gte: shown >= value, lt: shown < value, lte: shown <= value };
      for (const [op, holds] of Object.entries(holding)) {
        const where = allOf(
          { kind: 'in', path: [entity.id], values: [id] },
          { kind: 'compare', path: [entity.fields.get('uploadMinutes')], op, value },
        );
        const counted = await queryRows(context.db, countSql({ entity, where, select: {} }, context));
        expect(counted, op).toEqual([{ count: Number(holds) }]);
      }
    }),
    { seed: 20_270_101, numRuns: 120 },
  );
  const minutes = entity.fields.get('uploadMinutes');
  const finest = { ...minutes, scale: 6, origin: { ...minutes.origin, seconds: 1 } };
  await city.sql(`update filling set insert_time = begin_time + interval '60 s'`);
  const where = { kind: 'compare', path: [finest], op: 'gt', value: 60 };
  expect(await queryRows(context.db, countSql({ entity, where, select: {} }, context))).toEqual([
    { count: 0 },
  ]);
});

test('a condition is run in the same way however it is written', () => {
  const context = operatorContext(city.runtime);
  const entity = context.catalog.entities.get('filling');
  const [cylinderId, time, state] = ['cylinderId', 'beginTime', 'state'].map((name) =>
    entity.fields.get(name),
  );
  const status = cylinderId.target.fields.get('cylinderStatus');
  const not = (of) => ({ kind: 'not', of });
  const anyOf = (...of) => ({ kind: 'any', of });
  const isIn = (path, ...values) => ({ kind: 'in', path, values });
  const onDay = (op) => ({ kind: 'compare', path: [time], op, value: '2026-03-05' });
  const voided = isIn([state], 'voided');
  const spellings = [
    allOf(onDay('gte'), onDay('lte'), not(voided), not(isIn([cylinderId, status], 5, 6))),
    allOf(
      isIn([time], '2026-03-05'),
      not(anyOf(voided, { kind: 'exists', path: [cylinderId], where: isIn([status], 5, 6) })),
    ),
    not(
      anyOf(
        not(isIn([time], '2026-03-05')),
        not(not(voided)),
        anyOf(isIn([cylinderId, status], 5), isIn([cylinderId, status], 6)),
      ),
    ),
  ];
  const statements = spellings.map(
    (where) => countSql({ entity, where, select: {} }, context).compile(context.db).sql,
  );
  expect(statements[0]).toContain('filling_rollup');
  expect(statements).toEqual(spellings.map(() => statements[0]));
});

test('any nesting of conditions counts the rows that its tests, taken one by one, say', async () => {
  const context = operatorContext(city.runtime);
  const entity = context.catalog.entities.get('filling');
  const field = (name) => entity.fields.get(name);
  const ofCylinder = (name) => [field('cylinderId'), field('cylinderId').target.fields.get(name)];
  await city.sql('delete from filling where id > (select min(id) + 600 from filling)');
  // Earlier tests have tampered with the roll-ups.
  for (const statement of entity.rollups.flatMap((rollup) => createRollup(entity, rollup)))
    await city.sql(statement);
  const tests = [
    { kind: 'in', path: [field('stationId')], values: [1, 2] },
    { kind: 'in', path: [field('stationId')], values: [3] },
    { kind: 'isNull', path: [field('cylinderId')] },
    { kind: 'isNull', path: [field('groupCode')] },
    { kind: 'compare', path: [field('beginTime')], op: 'gte', value: { days: -45 } },
    { kind: 'compare', path: [field('beginTime')], op: 'lt', value: { days: -3 } },
    { kind: 'in', path: ofCylinder('cylinderStatus'), values: [0, 2] },
    { kind: 'isNull', path: ofCylinder('issuedNo') },
  ];
  const offers = Object.fromEntries(tests.entries());
  const rows = await readRows(context, { entity, where: allOf(), select: {}, offers });
  const holds = (condition, row) => {
    if (condition.kind === 'not') return !holds(condition.of, row);
    if (condition.kind === 'all') return condition.of.every((each) => holds(each, row));
    if (condition.kind === 'any') return condition.of.some((each) => holds(each, row));
    return row.rowActions.includes(String(tests.indexOf(condition)));
  };
  const { condition } = fc.letrec((tie) => ({
    condition: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(...tests),
      tie('condition').map((of) => ({ kind: 'not', of })),
      fc.record({ kind: fc.constantFrom('all', 'any'), of: fc.array(tie('condition'), { maxLength: 3 }) }),
    ),
  }));
  await fc.assert(
    fc.asyncProperty(condition, async (where) => {
      expect(await countRows(context, { entity, where, select: {} })).toBe(
        rows.filter((row) => holds(where, row)).length,
      );
    }),
    { seed: 20_270_101, numRuns: 300 },
  );
});

test('a field cannot be both filled and kept', () => {
  const schemas = schemasWith({
    'entities/vendor.json': { rollups: { names: { by: ['vendorName'], filled: ['vendorName'] } } },
  });
  expect(map(schemas.check(), 'message')).toContain('"vendorName" is kept already. Remove it here.');
});

test('a search index serves a search, and never a whole value, even where nothing else could', async () => {
  const context = operatorContext(city.runtime);
  const entity = context.catalog.entities.get('cylinder');
  const path = [entity.fields.get('barcode')];
  const db = await context.db.startTransaction().execute();
  const planOf = async (test) =>
    JSON.stringify(
      await queryRows(db, sql`explain ${countSql({ entity, where: allOf(test), select: {} }, context)}`),
    );
  try {
    await sql`drop index cylinder_barcode_key, cylinder_barcode_upper; set local enable_seqscan = off`.execute(
      db,
    );
    expect(await planOf({ kind: 'compare', path, op: 'contains', value: '0000123' })).toContain(
      'barcode_search',
    );
    expect(await planOf({ kind: 'in', path, values: ['990105000000000005'] })).not.toContain(
      'barcode_search',
    );
  } finally {
    await db.rollback().execute();
  }
});

test('the pages of a search with few matches give each match once, in order', async () => {
  const search = (params) => city.get('city', '/api/samr/Cylinder/list', { Barcode: '001', ...params });
  const { list: all, totalCount } = await search({ CountPerPage: 500 });
  expect(totalCount).toBeGreaterThan(10);
  const pages = await Promise.all([1, 2].map((PageIndex) => search({ CountPerPage: 5, PageIndex })));
  expect(pages.flatMap(({ list }) => map(list, 'id'))).toEqual(map(all, 'id').slice(0, 10));
});
