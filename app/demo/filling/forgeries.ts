/**
 * Forged records that a few stations upload. They are stored as ordinary fillings, and the warning scan has to find
 * them.
 */
import { groupBy, range, round, sortBy, times } from 'lodash-es';
import { type Coordinates, kilometresBetween } from '../../../plugins/warnings/detectors/cloned-tags.ts';
import { HOUR, MINUTE, SECOND, shiftWeek, startOf, weekOf } from '../../../plugins/warnings/finding.ts';
import type { DemoCylinder } from '../archive/cylinders.ts';
import type { Station } from '../archive/units.ts';
import { DAY, type DemoContext } from '../context.ts';
import type { Plan } from './records.ts';

/**
 * The first stations are the demo's own. Only the third of them forges records, so that its district sees a warning.
 */
const [OWN_STATIONS, THIRD] = [6, 2];
const SPEC = 'YSP35.5';
const PALLET = 16;
/** An unregistered scale that no honest filling uses. */
const HIDDEN_SCALE = { balance: '04', source: 'device' };

type Stock = [DemoCylinder, ...DemoCylinder[]];

/** In some regions the demo's stations have no positions. */
const coordinatesOf = (station: Station): Coordinates => ({ longitude: 0, latitude: 0, ...station });

/** `fit` are the cylinders that may be filled. */
export function planForgeries(
  { random, now }: DemoContext,
  stations: Station[],
  fit: DemoCylinder[],
): Plan[] {
  const stockOf = groupBy(fit, 'station.id') as Record<number, Stock | undefined>;
  const stocks = sortBy(
    stations
      .slice(OWN_STATIONS)
      .map(({ id }) => stockOf[id]?.filter(({ row }) => row.spec === SPEC) ?? [])
      .filter((stock): stock is Stock => stock.length > 0),
    (stock) => -stock.length,
  );
  const tuesday = (weeksAgo: number): number =>
    startOf(shiftWeek(weekOf(now.getTime()), -weeksAgo)) + DAY + 8 * HOUR + random.between(1, 3599) * SECOND;

  /** Plans valid fillings `apart` milliseconds apart, using the cylinders in turn. */
  const series = (stock: Stock, count: number, from: number, apart: number): Plan[] =>
    times(count, (index) => {
      const cylinder = stock[index % stock.length] as DemoCylinder;
      const begin = from + index * apart + random.between(0, apart / SECOND / 10) * SECOND;
      return { cylinder, station: cylinder.station, begin, share: 0.96 + random.next() * 0.02 };
    });
  const overDays = (stock: Stock, perDay: number, weeksAgo: number): Plan[] =>
    range(4).flatMap((day) => series(stock, perDay, tuesday(weeksAgo) + day * DAY, 45 * MINUTE));
  /** Plans earlier weeks of fillings, so that a station has a baseline even in a small demo. */
  const steady = (stock: Stock, perWeek: number, until: number): Plan[] =>
    range(until + 1, until + 9).flatMap((weeksAgo) => series(stock, perWeek, tuesday(weeksAgo), HOUR));

  const cloned = (stock: Stock, weeksAgo: number): Plan[] => {
    const [genuine] = series(stock, 1, tuesday(weeksAgo), MINUTE) as [Plan];
    const distance = (other: Station): number =>
      kilometresBetween(coordinatesOf(other), coordinatesOf(genuine.station));
    const [[{ station }]] = sortBy(stocks, ([cylinder]) => -distance(cylinder.station)) as [Stock];
    return [genuine, { ...genuine, station, begin: genuine.begin + random.between(300, 540) * SECOND }];
  };
  const tooFast = (stock: Stock, weeksAgo: number): Plan[] =>
    series(stock, 8, tuesday(weeksAgo), 20 * SECOND).map((plan) => ({
      ...plan,
      seconds: random.between(5, 9),
      overrides: HIDDEN_SCALE,
    }));
  const uniform = (stock: Stock, weeksAgo: number): Plan[] =>
    overDays(stock, 6, weeksAgo).map((plan) => {
      const beginWeight = plan.cylinder.row.selfWeight;
      return {
        ...plan,
        overrides: { ...HIDDEN_SCALE, beginWeight, endWeight: round(beginWeight + 14.48, 2) },
      };
    });
  const bulkChecked = (stock: Stock, weeksAgo: number): Plan[] => {
    const from = tuesday(weeksAgo);
    return series(stock, stock.length < PALLET ? 0 : PALLET, from, 10 * MINUTE).map((plan, index) => ({
      ...plan,
      checkedAt: from - HOUR + index * SECOND,
      overrides: { operatorName: plan.station.operators[0] },
    }));
  };
  const surging = (stock: Stock, weeksAgo: number): Plan[] => [
    ...steady(stock, 1, weeksAgo),
    ...overDays(stock, 9 + Math.floor(stock.length / 12), weeksAgo),
  ];
  const overfilling = (stock: Stock, weeksAgo: number): Plan[] => [
    ...steady(stock, 3, weeksAgo),
    ...overDays(stock, 4, weeksAgo).map((plan) => ({ ...plan, share: 1.02 + random.next() * 0.04 })),
  ];

  const whole = (station?: Station): Stock | undefined => station && stockOf[station.id];
  const cases: [typeof cloned, Stock | undefined, number][] = [
    [bulkChecked, whole(stocks[0]?.[0].station), 3],
    [bulkChecked, whole(stations[THIRD]), 1],
    [uniform, stocks[0], 4],
    [uniform, stocks[1], 1],
    [tooFast, stocks[1], 4],
    [tooFast, stocks[2], 2],
    [surging, stocks[3], 1],
    [overfilling, stocks[4], 2],
    [cloned, stocks[0], 1],
    [cloned, stocks[2], 3],
    [cloned, stocks[5], 4],
  ];
  return cases.flatMap(([forge, stock, weeksAgo]) => (stock ? forge(stock, weeksAgo) : []));
}
