/** Today's work, so that no figure of today, this month or this year is zero, even just after midnight on 1 January. */
import { compact, groupBy, min, omit } from 'lodash-es';
import { dayOf, formatInstant, timeRangeOf } from '../../engine/schema/calendar.ts';
import type { DemoCylinder } from './cylinders.ts';
import { Dice } from './dice.ts';
import { MINUTE, recordsOf, SECOND } from './filling-records.ts';
import type { Units } from './units.ts';
import type { Workshop } from './workshop.ts';

/** The others may have been silent for days, which a page reports. */
const STATIONS = 14;
const DELIVERY = ['deliveryTime', 'deliveryOperator', 'deliveryUser', 'deliveryAddress'];

/** So many minutes ago, or at midnight if that was yesterday. */
export function earlierToday(now: Date, minutes: number): number {
  const midnight = Date.parse(timeRangeOf(dayOf(now)).from);
  return Math.max(midnight, Math.floor(now.getTime() / SECOND) * SECOND - minutes * MINUTE);
}

/** One filling at each of a few stations; the last is overfilled. `fit` are the cylinders that may be filled. */
export function todaysRecords(
  workshop: Workshop,
  { stations }: Units,
  fit: DemoCylinder[],
): ReturnType<typeof recordsOf>[] {
  const { now } = workshop;
  // Dice of their own leave the rest of the city the same at any hour.
  const dice = new Dice(stations.length);
  const stockOf = groupBy(fit, 'station.id');
  const cylinders = stations.slice(0, STATIONS).map(({ id }) => {
    const stock = stockOf[id] ?? [];
    // Visitors try the oldest and the newest, whose daily counts therefore start at zero.
    return stock[Math.floor(stock.length / 2)];
  });
  const atLatestNow = (time: unknown): string => min([String(time), formatInstant(now)]) ?? '';
  return compact(cylinders).map((cylinder, index, all) => {
    const begin = earlierToday(now, dice.between(45, 180));
    const share = index === all.length - 1 ? 1.04 : 0.96 + dice.next() * 0.02;
    const plan = { cylinder, station: cylinder.station, begin, share };
    const { filling, checks } = recordsOf(plan, { ...workshop, dice });
    const insertTime = atLatestNow(filling.insertTime);
    return {
      filling: { ...omit(filling, DELIVERY), insertTime, endTime: atLatestNow(filling.endTime) },
      checks: checks.map((check) => ({ ...check, insertTime, time: atLatestNow(check.time) })),
    };
  });
}
