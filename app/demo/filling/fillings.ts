/** The demo's fillings and checks. They are made up as a scale would report them, and judged by the real rules. */
import { sql } from 'kysely';
import { castArray, compact, groupBy, isNull, omitBy, range, round, times, uniq } from 'lodash-es';
import { dayOf, formatInstant, monthOf, shiftDay, timeRangeOf } from '../../../engine/schema/calendar.ts';
import { getOrThrow } from '../../../engine/schema/fields.ts';
import type { Values } from '../../../engine/schema/json.ts';
import { defaultsOf } from '../../../engine/server/write/defaults.ts';
import { VEHICLE } from '../../../plugins/archive/codes.ts';
import { storeChecks } from '../../../plugins/filling/server/checks.ts';
import { storeFillings } from '../../../plugins/filling/server/fillings.ts';
import type { CylinderBatch } from '../archive/batches.ts';
import type { DemoCylinder } from '../archive/cylinders.ts';
import type { Units } from '../archive/units.ts';
import { type CityContext, DAY, type DemoContext } from '../context.ts';
import type { SeededRandom } from '../random.ts';
import { planForgeries } from './forgeries.ts';
import { buildRecords, MINUTE, type Plan, SECOND } from './records.ts';
import { buildTodaysRecords } from './today.ts';

const BATCH = 5000;
/** With fewer fillings than this, forged ones would be too large a share. */
const MIN_FILLINGS_FOR_FORGERIES = 1000;
/** The cylinders that one manifold takes. */
const MANIFOLD = 6;
/** Relative demand by month, from January. Gas for heating peaks in winter. */
const DEMAND = [1, 0.95, 0.8, 0.65, 0.55, 0.5, 0.5, 0.5, 0.6, 0.7, 0.85, 1];

/**
 * A way for a filling to go wrong. `fits` selects the cylinders that it can happen to, and `plans` alters an ordinary
 * plan.
 */
interface Breach {
  weight: number;
  fits?: (cylinder: DemoCylinder, month: string) => boolean;
  plans?: (plan: Plan, random: SeededRandom, units: Units) => Plan[];
}

function isUsable({ row, kind }: DemoCylinder, month: string): boolean {
  return (
    row.cylinderStatus === 0 &&
    !row.blackList &&
    month <= row.nextInspectionDate &&
    (kind.byPressure || row.fillLimit !== null)
  );
}

const hasNoCertificate = ({ row, kind }: DemoCylinder): boolean => kind.category === VEHICLE && !row.issuedNo;
const isFit = (cylinder: DemoCylinder, month: string): boolean =>
  isUsable(cylinder, month) && !hasNoCertificate(cylinder);
const byWeight = (cylinder: DemoCylinder, month: string): boolean =>
  isFit(cylinder, month) && !cylinder.kind.byPressure;
const isOnManifold = ({ kind }: DemoCylinder): boolean => kind.category === 2 && kind.byPressure;
const rackOf = ({ station, kind }: DemoCylinder): string => `${station.id} ${kind.mediumId}`;
const later = (plan: Plan, minutes: number): Plan => ({ ...plan, begin: plan.begin + minutes * MINUTE });

function toppedUp(plan: Plan, share: number): Plan[] {
  const { selfWeight, fillLimit } = plan.cylinder.row;
  return [
    { ...plan, share: 0.94 },
    {
      ...later(plan, 12),
      share,
      overrides: { beginWeight: round(selfWeight + Number(fillLimit) * 0.94, 2) },
    },
  ];
}

const BREACHES: Breach[] = [
  { weight: 6, plans: (plan) => [{ ...plan, isUnchecked: true }] },
  { weight: 3, plans: (plan, random) => [{ ...plan, share: 1.01 + random.next() * 0.06 }] },
  { weight: 2, fits: byWeight, plans: (plan, random) => [{ ...plan, share: 0.8 + random.next() * 0.1 }] },
  { weight: 3, fits: byWeight, plans: (plan, random) => toppedUp(plan, random.chance(0.75) ? 0.98 : 1.02) },
  { weight: 1, plans: (plan) => [plan, later(plan, 90), later(plan, 200)] },
  { weight: 1, plans: (plan) => [{ ...plan, overrides: { cylinderSpec: 'YSP23.5' } }] },
  { weight: 0.5, plans: (plan) => [{ ...plan, failsCheck: true }] },
  {
    weight: 0.3,
    plans: (plan) => [{ ...plan, overrides: { cylinderSpec: 'YSP23.5', mediumName: '二甲醚' } }],
  },
  { weight: 0.3, fits: byWeight, plans: (plan) => [{ ...plan, overrides: { endWeight: 5 } }] },
  {
    weight: 2,
    plans: (plan, random) => [
      {
        ...plan,
        overrides: {
          cylinderBarcode: `88${String(plan.station.id).padStart(4, '0')}00000000000${random.between(1, 4)}`,
        },
      },
    ],
  },
  {
    weight: 2,
    plans(plan, random, { stations }) {
      const otherStations = stations.filter(
        ({ id, stationType }) => stationType === plan.station.stationType && id !== plan.station.id,
      );
      return [{ ...plan, station: random.pick(otherStations) }];
    },
  },
  {
    weight: 3,
    fits: ({ row }, month) =>
      row.cylinderStatus === 0 && month > row.nextInspectionDate && month <= String(row.scrapDate),
  },
  { weight: 1, fits: ({ row }, month) => row.cylinderStatus === 0 && month > String(row.scrapDate) },
  { weight: 0.5, fits: ({ row }) => row.cylinderStatus === 10 },
  { weight: 0.5, fits: ({ row }) => row.blackList === true },
  { weight: 0.5, fits: (cylinder, month) => isUsable(cylinder, month) && hasNoCertificate(cylinder) },
  {
    weight: 0.5,
    fits: ({ row, kind }) => row.cylinderStatus === 0 && !kind.byPressure && row.fillLimit === null,
  },
];

/** A working hour in one of the last `days`, more often in winter. */
function pickWorkingTime({ random, now }: DemoContext, days: number): number {
  for (;;) {
    const day = shiftDay(dayOf(now), { days: -random.between(1, days) });
    if (random.chance(DEMAND[Number(day.slice(5, 7)) - 1] ?? 1))
      return Date.parse(timeRangeOf(day).from) + random.between(7 * 3600, 18 * 3600) * SECOND;
  }
}

/**
 * Keeps the cylinders that could be filled on any day of the last three months: fit now, and registered before then.
 */
function filterRecentlyFit({ now }: DemoContext, cylinders: DemoCylinder[]): DemoCylinder[] {
  const since = formatInstant(new Date(now.getTime() - 100 * DAY));
  const thisMonth = monthOf(now);
  return cylinders.filter(
    (cylinder) => isFit(cylinder, thisMonth) && String(cylinder.row.recordTime) < since,
  );
}

/** Each breach first happens once in each category on a recent day, so that even a small demo shows them all. */
function* generatePlans(
  demo: CityContext,
  units: Units,
  cylinders: DemoCylinder[],
  isFirst: boolean,
  isForging: boolean,
): Generator<Plan> {
  const { random } = demo;
  const attempt = (
    { fits = isFit, plans = castArray }: Breach,
    cylinder: DemoCylinder,
    days: number,
  ): Plan[] => {
    const begin = pickWorkingTime(demo, days);
    const isKnown = begin > Date.parse(String(cylinder.row.statusTime ?? cylinder.row.recordTime));
    const plan = { cylinder, station: cylinder.station, begin, share: 0.96 + random.next() * 0.02 };
    return isKnown && fits(cylinder, monthOf(new Date(begin))) ? plans(plan, random, units) : [];
  };
  const racks = groupBy(cylinders.filter(isOnManifold), rackOf);
  const ordinary = (cylinder: DemoCylinder): Plan[] =>
    attempt({ weight: 0 }, cylinder, demo.size.years * 365).flatMap((plan) => {
      if (!isOnManifold(cylinder)) return plan;
      // A manifold is filled that much less often, so that the total equals filling each cylinder alone.
      const others = random.chance(1 / MANIFOLD)
        ? times(MANIFOLD, () => random.pick(racks[rackOf(cylinder)] ?? []))
        : [];
      return uniq(others)
        .filter((other) => isFit(other, monthOf(new Date(plan.begin))))
        .map((other) => ({ ...plan, cylinder: other }));
    });
  const thisMonth = monthOf(demo.now);
  const breaches = BREACHES.map((breach) => ({
    ...breach,
    among: cylinders.filter((cylinder) => (breach.fits ?? isFit)(cylinder, thisMonth)),
  }));
  for (const breach of isFirst ? breaches : []) {
    for (const among of Object.values(
      groupBy(breach.among, ({ kind }) => `${kind.category} ${kind.byPressure}`),
    ))
      yield* among.reduce<Plan[]>(
        (made, cylinder) => (made.length > 0 ? made : attempt(breach, cylinder, 20)),
        [],
      );
  }
  if (isForging) yield* planForgeries(demo, units.stations, filterRecentlyFit(demo, cylinders));
  // The limit ends the loop in a tiny demo in which no cylinder is fit to fill.
  for (let misses = 0; misses < 1000; misses++) {
    const breach = random.weighted(breaches);
    const affected = breach.among.length > 0 ? random.pick(breach.among) : undefined;
    const plans =
      affected && random.chance(affected.station.lapseRate * 0.4)
        ? attempt(breach, affected, 365)
        : ordinary(random.pick(cylinders));
    if (plans.length > 0) misses = 0;
    yield* plans;
  }
}

export async function addFillings(
  demo: CityContext,
  units: Units,
  { cylinders, offset }: CylinderBatch,
): Promise<void> {
  const { context, size } = demo;
  const fillingsUpTo = (cylinderCount: number): number =>
    Math.round((size.fillings * cylinderCount) / size.cylinders);
  const count = fillingsUpTo(offset + cylinders.length) - fillingsUpTo(offset);
  const isFirst = offset === 0;
  // The planner must know that these tables are no longer empty, or the rules' lookups would scan them.
  if (offset < 4 * BATCH) await sql`analyze cylinder, filling, filling_check`.execute(context.db);
  const plans = generatePlans(
    demo,
    units,
    cylinders,
    isFirst,
    isFirst && count >= MIN_FILLINGS_FOR_FORGERIES,
  );
  const blank = (entity: string): Values =>
    omitBy(defaultsOf(getOrThrow(context.catalog.entities, entity), context), isNull);
  const [blankFilling, blankCheck] = [blank('filling'), blank('fillingCheck')];
  for (const done of range(0, count, BATCH)) {
    const batch = compact(
      times(Math.min(BATCH, count - done), () => plans.next().value as Plan | undefined),
    ).map((plan) => buildRecords(plan, demo));
    if (isFirst && done + BATCH >= count) {
      // They take the place of the last ordinary ones, so that the city has as many fillings as were asked for.
      const room = Math.ceil(batch.length / 10);
      const today = buildTodaysRecords(demo, units, filterRecentlyFit(demo, cylinders)).slice(0, room);
      batch.splice(batch.length - today.length, today.length, ...today);
    }
    await storeChecks(
      context,
      batch.flatMap(({ checks }) => checks.map((check) => ({ ...blankCheck, ...check }))),
    );
    await storeFillings(
      context,
      batch.map(({ filling }) => ({ ...blankFilling, ...filling })),
    );
  }
}
