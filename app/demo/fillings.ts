/** The demo's fillings and checks. They are made up as a scale would report them, and judged by the real rules. */
import { castArray, compact, groupBy, isNull, omitBy, range, round, times, uniq } from 'lodash-es';
import { dayOf, formatInstant, monthOf, shiftDay, timeRangeOf } from '../../engine/schema/calendar.ts';
import { getOrThrow } from '../../engine/schema/fields.ts';
import type { Values } from '../../engine/schema/json.ts';
import { defaultsOf } from '../../engine/server/write/statements.ts';
import { VEHICLE } from '../../plugins/archive/codes.ts';
import { DAY } from '../../plugins/filling/sequence.ts';
import { storeChecks } from '../../plugins/filling/server/checks.ts';
import { storeFillings } from '../../plugins/filling/server/fillings.ts';
import type { DemoCylinder } from './cylinders.ts';
import type { Dice } from './dice.ts';
import { MINUTE, type Plan, recordsOf, SECOND } from './filling-records.ts';
import { forgeries } from './forgeries.ts';
import { todaysRecords } from './today.ts';
import type { Units } from './units.ts';
import type { Workshop } from './workshop.ts';

const BATCH = 5000;
/** Among fewer fillings than this, the forged ones would not be a few. */
const ROOM_FOR_FORGERIES = 1000;
/** The cylinders that one manifold takes. */
const MANIFOLD = 6;
/** From January: gas for heating peaks in winter. */
const DEMAND = [1, 0.95, 0.8, 0.65, 0.55, 0.5, 0.5, 0.5, 0.6, 0.7, 0.85, 1];

/** A way for a filling to go wrong: the cylinders that it can happen to, and what then becomes of an ordinary plan. */
interface Mishap {
  weight: number;
  fits?: (cylinder: DemoCylinder, month: string) => boolean;
  plans?: (plan: Plan, dice: Dice, units: Units) => Plan[];
}

function isInOrder({ row, kind }: DemoCylinder, month: string): boolean {
  return (
    row.cylinderStatus === 0 &&
    !row.blackList &&
    month <= row.nextInspectionDate &&
    (kind.byPressure || row.fillLimit !== null)
  );
}

const lacksCertificate = ({ row, kind }: DemoCylinder): boolean => kind.category === VEHICLE && !row.issuedNo;
const isFit = (cylinder: DemoCylinder, month: string): boolean =>
  isInOrder(cylinder, month) && !lacksCertificate(cylinder);
const byWeight = (cylinder: DemoCylinder, month: string): boolean =>
  isFit(cylinder, month) && !cylinder.kind.byPressure;
const isOnManifold = ({ kind }: DemoCylinder): boolean => kind.category === 2 && kind.byPressure;
const rackOf = ({ station, kind }: DemoCylinder): string => `${station.id} ${kind.mediumId}`;
const later = (plan: Plan, minutes: number): Plan => ({ ...plan, begin: plan.begin + minutes * MINUTE });

function toppedUp(plan: Plan, share: number): Plan[] {
  const { selfWeight, fillLimit } = plan.cylinder.row;
  return [
    { ...plan, share: 0.94 },
    { ...later(plan, 12), share, says: { beginWeight: round(selfWeight + Number(fillLimit) * 0.94, 2) } },
  ];
}

const MISHAPS: Mishap[] = [
  { weight: 6, plans: (plan) => [{ ...plan, isUnchecked: true }] },
  { weight: 3, plans: (plan, dice) => [{ ...plan, share: 1.01 + dice.next() * 0.06 }] },
  { weight: 2, fits: byWeight, plans: (plan, dice) => [{ ...plan, share: 0.8 + dice.next() * 0.1 }] },
  { weight: 3, fits: byWeight, plans: (plan, dice) => toppedUp(plan, dice.chance(0.75) ? 0.98 : 1.02) },
  { weight: 1, plans: (plan) => [plan, later(plan, 90), later(plan, 200)] },
  { weight: 1, plans: (plan) => [{ ...plan, says: { cylinderSpec: 'YSP23.5' } }] },
  { weight: 0.5, plans: (plan) => [{ ...plan, failsCheck: true }] },
  { weight: 0.3, plans: (plan) => [{ ...plan, says: { cylinderSpec: 'YSP23.5', mediumName: '二甲醚' } }] },
  { weight: 0.3, fits: byWeight, plans: (plan) => [{ ...plan, says: { endWeight: 5 } }] },
  {
    weight: 2,
    plans: (plan, dice) => [
      {
        ...plan,
        says: {
          cylinderBarcode: `88${String(plan.station.id).padStart(4, '0')}00000000000${dice.between(1, 4)}`,
        },
      },
    ],
  },
  {
    weight: 2,
    plans(plan, dice, { stations }) {
      const rivals = stations.filter(
        ({ id, stationType }) => stationType === plan.station.stationType && id !== plan.station.id,
      );
      return [{ ...plan, station: dice.pick(rivals) }];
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
  { weight: 0.5, fits: (cylinder, month) => isInOrder(cylinder, month) && lacksCertificate(cylinder) },
  {
    weight: 0.5,
    fits: ({ row, kind }) => row.cylinderStatus === 0 && !kind.byPressure && row.fillLimit === null,
  },
];

/** A working hour in one of the last `days`, more often in winter. */
function timeWithin({ dice, now }: Workshop, days: number): number {
  for (;;) {
    const day = shiftDay(dayOf(now), { days: -dice.between(1, days) });
    if (dice.chance(DEMAND[Number(day.slice(5, 7)) - 1] ?? 1))
      return Date.parse(timeRangeOf(day).from) + dice.between(7 * 3600, 18 * 3600) * SECOND;
  }
}

/** Those that could be filled on any day of the last three months: one that is fit now was fit then, if it was registered. */
function fitLately({ now }: Workshop, cylinders: DemoCylinder[]): DemoCylinder[] {
  const since = formatInstant(new Date(now.getTime() - 100 * DAY));
  const thisMonth = monthOf(now);
  return cylinders.filter(
    (cylinder) => isFit(cylinder, thisMonth) && String(cylinder.row.recordTime) < since,
  );
}

/** Every mishap first happens once, lately, in each category, so that even a small demo shows them all. */
function* plansFor(
  workshop: Workshop,
  units: Units,
  cylinders: DemoCylinder[],
  isFirst: boolean,
  isForging: boolean,
): Generator<Plan> {
  const { dice } = workshop;
  const attempt = (
    { fits = isFit, plans = castArray }: Mishap,
    cylinder: DemoCylinder,
    days: number,
  ): Plan[] => {
    const begin = timeWithin(workshop, days);
    const isKnown = begin > Date.parse(String(cylinder.row.statusTime ?? cylinder.row.recordTime));
    const plan = { cylinder, station: cylinder.station, begin, share: 0.96 + dice.next() * 0.02 };
    return isKnown && fits(cylinder, monthOf(new Date(begin))) ? plans(plan, dice, units) : [];
  };
  const racks = groupBy(cylinders.filter(isOnManifold), rackOf);
  const ordinary = (cylinder: DemoCylinder): Plan[] =>
    attempt({ weight: 0 }, cylinder, workshop.years * 365).flatMap((plan) => {
      if (!isOnManifold(cylinder)) return plan;
      // As many fillings in all as if each went alone.
      const others = dice.chance(1 / MANIFOLD)
        ? times(MANIFOLD, () => dice.pick(racks[rackOf(cylinder)] ?? []))
        : [];
      return uniq(others)
        .filter((other) => isFit(other, monthOf(new Date(plan.begin))))
        .map((other) => ({ ...plan, cylinder: other }));
    });
  const thisMonth = monthOf(workshop.now);
  const prone = MISHAPS.map((mishap) => ({
    ...mishap,
    among: cylinders.filter((cylinder) => (mishap.fits ?? isFit)(cylinder, thisMonth)),
  }));
  for (const mishap of isFirst ? prone : []) {
    for (const among of Object.values(
      groupBy(mishap.among, ({ kind }) => `${kind.category} ${kind.byPressure}`),
    ))
      yield* among.reduce<Plan[]>(
        (made, cylinder) => (made.length > 0 ? made : attempt(mishap, cylinder, 20)),
        [],
      );
  }
  if (isForging) yield* forgeries(workshop, units.stations, fitLately(workshop, cylinders));
  // The cap is for a handful of cylinders that were never fit to fill.
  for (let misses = 0; misses < 1000; misses++) {
    const mishap = dice.weighted(prone);
    const victim = mishap.among.length > 0 ? dice.pick(mishap.among) : undefined;
    const plans =
      victim && dice.chance(victim.station.laxity * 0.4)
        ? attempt(mishap, victim, 365)
        : ordinary(dice.pick(cylinders));
    if (plans.length > 0) misses = 0;
    yield* plans;
  }
}

export async function addFillings(
  workshop: Workshop,
  units: Units,
  cylinders: DemoCylinder[],
  count: number,
  isFirst: boolean,
): Promise<void> {
  const { context } = workshop;
  const plans = plansFor(workshop, units, cylinders, isFirst, isFirst && count >= ROOM_FOR_FORGERIES);
  const blank = (entity: string): Values =>
    omitBy(defaultsOf(getOrThrow(context.catalog.entities, entity)), isNull);
  const [blankFilling, blankCheck] = [blank('filling'), blank('fillingCheck')];
  for (const done of range(0, count, BATCH)) {
    const batch = compact(
      times(Math.min(BATCH, count - done), () => plans.next().value as Plan | undefined),
    ).map((plan) => recordsOf(plan, workshop));
    if (isFirst && done + BATCH >= count) {
      // They take the place of the last ordinary ones, so that the city has as many fillings as were asked for.
      const room = Math.ceil(batch.length / 10);
      const today = todaysRecords(workshop, units, fitLately(workshop, cylinders)).slice(0, room);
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
