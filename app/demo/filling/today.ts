/** Today's work, so that no figure of today, this month or this year is zero, even just after midnight on 1 January. */
import { compact, groupBy, min, omit } from 'lodash-es';
import { dayOf, formatInstant, timeRangeOf } from '../../../engine/schema/calendar.ts';
import type { DemoCylinder } from '../archive/cylinders.ts';
import type { Units } from '../archive/units.ts';
import type { DemoContext } from '../context.ts';
import { SeededRandom } from '../random.ts';
import { buildRecords, MINUTE, SECOND } from './records.ts';

/** Only this many stations fill today, so that the page of silent stations has rows. */
const STATIONS = 14;
const DELIVERY = ['deliveryTime', 'deliveryOperator', 'deliveryUser', 'deliveryAddress'];

/** Returns the time that many minutes ago, or midnight if that was yesterday. */
export function earlierToday(now: Date, minutes: number): number {
  const midnight = Date.parse(timeRangeOf(dayOf(now)).from);
  return Math.max(midnight, Math.floor(now.getTime() / SECOND) * SECOND - minutes * MINUTE);
}

/** One filling at each of a few stations; the last is overfilled. `fit` are the cylinders that may be filled. */
export function buildTodaysRecords(
  demo: DemoContext,
  { stations }: Units,
  fit: DemoCylinder[],
): ReturnType<typeof buildRecords>[] {
  const { now } = demo;
  // A separate generator keeps the rest of the city the same at any hour of the day.
  const random = new SeededRandom(stations.length);
  const stockOf = groupBy(fit, 'station.id');
  const cylinders = stations.slice(0, STATIONS).map(({ id }) => {
    const stock = stockOf[id] ?? [];
    // Visitors try the oldest and the newest, whose daily counts therefore start at zero.
    return stock[Math.floor(stock.length / 2)];
  });
  const atLatestNow = (time: unknown): string => min([String(time), formatInstant(now)]) ?? '';
  return compact(cylinders).map((cylinder, index, all) => {
    const begin = earlierToday(now, random.between(45, 180));
    const share = index === all.length - 1 ? 1.04 : 0.96 + random.next() * 0.02;
    const plan = { cylinder, station: cylinder.station, begin, share };
    const { filling, checks } = buildRecords(plan, { ...demo, random });
    const insertTime = atLatestNow(filling.insertTime);
    return {
      filling: { ...omit(filling, DELIVERY), insertTime, endTime: atLatestNow(filling.endTime) },
      checks: checks.map((check) => ({ ...check, insertTime, time: atLatestNow(check.time) })),
    };
  });
}
