/** The measurements of docs/platform/warnings.md. */
import { chunk, map, range, sortBy, uniq } from 'lodash-es';
import { expect, test } from 'vitest';
import { withRuntime } from '../../../app/commands/command.ts';
import { fillDemo } from '../../../app/demo/index.ts';
import { operatorContext } from '../../../app/install.ts';
import { shiftWeek, WEEK, weekOf } from '../../../plugins/warnings/finding.ts';
import { scanJob } from '../../../plugins/warnings/server/scan.ts';
import { useCity } from '../../support/city.ts';
import { findingsIn, generateCity, measure } from '../../support/planted-fraud.ts';

const city = useCity({
  fill: (copy) => withRuntime(copy, (runtime) => fillDemo(runtime, { cylinders: 12, fillings: 0 })),
});

test.each([
  ['were set on', [...range(1, 7), ...range(101, 121)]],
  ['were not set on', range(301, 321)],
])('the detectors meet their targets in the cities that the thresholds %s', (_, seeds) => {
  const { found, flagged, table } = measure(seeds);
  console.table(table);
  expect(found).toBeGreaterThanOrEqual(0.9);
  expect(flagged).toBeLessThanOrEqual(0.05);
});

/** Straight into the tables, since the verdicts are the generator's. */
async function store({ stations, pairs }) {
  const days = stations.flatMap(({ id, stationType, weeks }) =>
    weeks.flatMap((week) => week.days.map((day) => ({ ...day, stationId: id, category: stationType }))),
  );
  const counted = days.flatMap(({ fillings, count, breaches, midnight, stationId, category }) =>
    range(fillings ? 0 : count).map((place) => ({
      stationId,
      category,
      barcode: '-',
      begin: midnight,
      isBreach: place < breaches,
    })),
  );
  const all = (key) => stations.flatMap(({ weeks }) => weeks.flatMap((week) => week[key]));
  const carried = pairs.flatMap(({ first, second, ...tag }) =>
    [first, second].map((each) => ({ ...each, ...tag, category: 1 })),
  );
  for (const rows of chunk([...counted, ...all('fillings'), ...carried], 20_000))
    await city.sql(
      `insert into filling (station_id, division_code, category, cylinder_barcode, cylinder_id, owner_id, filling_guid, source, balance,
         cylinder_spec, begin_time, filling_seconds, filling_weight, end_weight, verdicts, insert_time)
       select "stationId", '-', category, barcode, 1, "ownerId", gen_random_uuid(), 'device', balance, spec, to_timestamp(begin / 1000),
         seconds, weight, "endWeight", case when "isBreach" then '{expired}' else '{}' end::text[], now()
       from json_to_recordset($1) as given ("stationId" int, category int, barcode text, "ownerId" int, balance text, spec text,
         begin bigint, seconds int, weight numeric, "endWeight" numeric, "isBreach" boolean)`,
      JSON.stringify(rows),
    );
  for (const rows of chunk(all('checks'), 20_000))
    await city.sql(
      `insert into filling_check (station_id, division_code, category, cylinder_barcode, guid, stage, time, passed, operator_name, source, insert_time)
       select "stationId", '-', 1, barcode, gen_random_uuid(), stage, to_timestamp(time / 1000), true, "operatorName", 'device', now()
       from json_to_recordset($1) as given ("stationId" int, barcode text, stage text, time bigint, "operatorName" text)`,
      JSON.stringify(rows),
    );
  for (const { id, stationType, longitude, latitude } of stations)
    await city.sql(
      'update station set station_type = $2, longitude = $3, latitude = $4 where id = $1',
      id,
      stationType,
      longitude,
      latitude,
    );
  await city.sql('delete from warning_scan; analyze');
}

test('the job raises from the database what the detectors find in memory', async () => {
  const thisWeek = weekOf(Date.now());
  const generated = generateCity(201, { size: 36, casesOfEach: 3, monday: shiftWeek(thisWeek, -12) });
  for (const station of generated.stations) station.daysLate = 0;
  await store(generated);
  console.log(
    await city.sql(
      'select (select count(*) from filling) as fillings, (select count(*) from filling_check) as checks',
    ),
  );
  for (const weeks of [12, 13]) {
    console.time(`the scan after ${weeks} weeks`);
    await scanJob.run({ ...operatorContext(city.runtime), now: new Date(generated.start + weeks * WEEK) });
    console.timeEnd(`the scan after ${weeks} weeks`);
  }
  const keysOf = (findings) =>
    sortBy(uniq(findings.map(({ kind, stationId, week }) => `${kind} ${stationId} ${week}`)));
  const raised = await city.sql(
    'select kind, station_id as "stationId", week from warning where week < $1',
    thisWeek,
  );
  expect(keysOf(raised)).toEqual(keysOf(findingsIn(generated)));
  expect(uniq(map(raised, 'kind'))).toHaveLength(5);
});
