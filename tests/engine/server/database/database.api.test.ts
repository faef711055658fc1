import { difference, map } from 'lodash-es';
import { expect, test } from 'vitest';
import { entitiesOf } from '../../../../app/assemble.ts';
import { migrate } from '../../../../engine/server/database/migrate.ts';
import { readMigrations } from '../../../../engine/server/database/migration-scripts.ts';
import { findDrift } from '../../../../engine/server/database/tables.ts';
import { VERDICTS } from '../../../../plugins/filling/verdicts.ts';
import { useCity } from '../../../support/city.ts';
import { schemasWith } from '../../../support/schemas.ts';

// Its tests change the tables by hand.
const city = useCity({ staysWhole: true });
const drift = (files) => findDrift(city.runtime.database.sql, entitiesOf(schemasWith(files)));

test('the migrated database equals the entities', async () => {
  expect(await drift({})).toEqual({
    statements: [],
    undeclaredColumns: [],
    dropNotNullStatements: [],
    optionalIndexes: [],
  });
});

test("a drafted migration adds a new entity and a region's field, and drops nothing", async () => {
  const files = {
    'entities/lift.json': {
      title: 'Lift',
      table: 'lift',
      scope: {},
      fields: {
        code: { title: 'Code', type: 'code', unique: true },
        stationId: { title: 'At', type: 'ref', entity: 'station' },
      },
    },
    'regions/440900/entities/vendor.json': { fields: { sealCode: { title: 'Seal', type: 'code' } } },
    'entities/station.json': { fields: { address: null, legalPersion: { required: true } } },
  };
  const { statements, undeclaredColumns: surplus } = await drift(files);
  expect(surplus).toEqual(['station.address']);
  expect(statements).toContain('alter table "vendor" add column "seal_code" text collate "C";');
  for (const statement of statements) await city.sql(statement);
  expect((await drift(files)).statements).toEqual([]);
});

test('the demo has something in every state, and no unsafe filling without its verdict', async () => {
  const [found] = await city.sql(`
    select (select count(distinct category) from cylinder) as categories,
      (select count(distinct cylinder_status) from cylinder) as statuses,
      (select count(distinct result) from inspection) as results,
      (select count(*) from filling) as fillings,
      (select count(distinct state) from filling) as states,
      (select count(*) from filling join cylinder on cylinder.id = cylinder_id
        where begin_time > now()
          or coalesce(end_weight - cylinder.self_weight > cylinder.fill_limit, false) <> ('overWeight' = any (verdicts))
          or (begin_time at time zone 'Asia/Shanghai' >= next_inspection_date + interval '1 month') <> (verdicts && '{expired,scrapped}')) as misjudged`);
  expect(found).toEqual({ categories: 3, statuses: 8, results: 2, fillings: 2400, states: 5, misjudged: 0 });
  const shown = map(await city.sql('select distinct unnest(verdicts) as verdict from filling'), 'verdict');
  // Whether a licence has lapsed is left to chance.
  expect(difference(VERDICTS, shown, ['licenceExpired'])).toEqual([]);
});

test('a roll-up that gains a field is drafted anew, and filled from the rows', async () => {
  const files = {
    'entities/fillingCheck.json': { rollup: { by: ['stationId', 'source'], sums: ['endWeight'] } },
  };
  for (const statement of (await drift(files)).statements) await city.sql(statement);
  await city.sql('delete from filling_check where id % 7 = 0');
  expect(
    await city.sql(
      `select source, sum(row_count) as n, sum(end_weight) as kg from filling_check_rollup where span = 'month' group by 1 order by 1`,
    ),
  ).toEqual(
    await city.sql(
      'select source, count(*) as n, sum(end_weight) as kg from filling_check group by 1 order by 1',
    ),
  );
});

test("a region's roll-up is drafted, and anew when a field that was only filled is kept whole", async () => {
  const withRollup = (own) => ({ 'regions/440900/entities/vendor.json': { rollups: { own } } });
  const filled = withRollup({ by: ['needsReview'], filled: ['vendorName'] });
  for (const statement of (await drift(filled)).statements) await city.sql(statement);
  expect(await city.sql('select sum(row_count) as n from vendor_rollup_own where vendor_name')).toEqual(
    await city.sql('select count(*) as n from vendor'),
  );
  expect((await drift(filled)).statements).toEqual([]);
  const { statements } = await drift(withRollup({ by: ['needsReview', 'vendorName'] }));
  expect(statements[0]).toBe('drop table if exists "vendor_rollup_own";');
});

test('a roll-up is drafted anew when it turns from totals to last times, to those of another field, or loses its time', async () => {
  const totals = { time: 'inspectionDay', by: ['cylinderId', 'institutionId'] };
  const timeless = { by: totals.by };
  const last = (lastOf) => ({ ...totals, lastOf });
  for (const own of [totals, last('cylinderId'), last('institutionId'), timeless, totals, timeless]) {
    const files = { 'entities/inspection.json': { rollups: { own } } };
    const { statements } = await drift(files);
    expect(statements).toContain('drop table if exists "inspection_rollup_own";');
    for (const statement of statements) await city.sql(statement);
    expect((await drift(files)).statements).toEqual([]);
  }
});

test('migrating again does nothing, and a database from a later release is refused', async () => {
  await migrate(city.runtime.database.sql, city.runtime.modules.map(readMigrations));
  await city.sql(`insert into qiping.migration (module, name, hash) values ('core', '9999-future.sql', '')`);
  await expect(migrate(city.runtime.database.sql, city.runtime.modules.map(readMigrations))).rejects.toThrow(
    'later release',
  );
});
