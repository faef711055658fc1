/** The cockpit's figures over HTTP, against counting the rows themselves. */
import assert from 'node:assert/strict';
import { sql } from 'kysely';
import { dayOf, monthOf, timeRangeOf } from '../../engine/schema/calendar.ts';
import { queryRows } from '../../engine/server/database/database.ts';
import { type Figures, SUMMARY, yearToDate } from '../../plugins/cockpit/protocol.ts';
import { type Measurement, interleave, formatTiming } from './measure.ts';
import type { BenchServer } from './bench-server.ts';

const TARGET = 20;

export async function benchCockpit({ runtime, call }: BenchServer): Promise<Measurement[]> {
  const now = new Date();
  const [first, today] = yearToDate(dayOf(now));
  const inCity = sql`division_code like '1101%'`;
  const counting = sql`
    select * from
      (select count(*) filter (where cylinder_status not in (5, 6, 8)) as "registerdCylinderCount",
        count(*) filter (where cylinder_status = 0 and least(next_inspection_date, scrap_date) >= ${`${monthOf(now)}-01`}::date) as "normalCylinderCount",
        count(*) filter (where cylinder_status = 2) as "scrappedCylinderCount"
        from cylinder where approval_status = 3 and ${inCity}) cylinders,
      (select count(*) as "fillingCount" from filling
        where state <> 'voided' and begin_time >= ${timeRangeOf(first).from} and begin_time < ${timeRangeOf(today).until} and ${inCity}) fillings,
      (select count(*) as "inspectionCount" from inspection
        where state = 'effective' and inspection_day between ${first} and ${today} and ${inCity}) inspections,
      (select count(*) as "fillingStationCount" from station where is_valid and ${inCity}) stations,
      (select count(*) as "inspectionStationCount" from institution where is_valid and ${inCity}) institutions`;
  const contenders = {
    ours: () => call<Figures>('city', `${SUMMARY}/Summary`),
    raw: async () => (await queryRows<Figures>(runtime.database.sql, counting))[0],
  };
  assert.deepEqual(await contenders.ours(), await contenders.raw());
  const { ours, raw } = await interleave(15, contenders, { warmUps: 3 });
  const speedUp = raw.median / ours.median;
  return [
    {
      measure: "The cockpit's figures",
      ours: `${formatTiming(ours)}, ${speedUp.toFixed(0)} times faster`,
      baseline: formatTiming(raw),
      target: `${TARGET} times faster`,
      isMet: speedUp >= TARGET,
    },
  ];
}
