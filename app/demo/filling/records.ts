/** What a scale and its operator would report of a planned filling. */
import { round } from 'lodash-es';
import { formatInstant } from '../../../engine/schema/calendar.ts';
import type { Values } from '../../../engine/schema/json.ts';
import type { DemoCylinder } from '../archive/cylinders.ts';
import type { Station } from '../archive/units.ts';
import type { DemoContext } from '../context.ts';
import type { SeededRandom } from '../random.ts';
import { SCALES } from './equipment.ts';

export const [SECOND, MINUTE] = [1000, 60_000];

/** One filling that is to happen. */
export interface Plan {
  cylinder: DemoCylinder;
  station: Station;
  begin: number;
  /** The amount filled, as a share of the fill limit or the working pressure. */
  share: number;
  seconds?: number;
  isUnchecked?: boolean;
  checkedAt?: number;
  failsCheck?: boolean;
  /** Values that replace the generated ones in the record. */
  overrides?: Values;
}

function buildReadings(
  { cylinder: { row, kind }, share, begin, station }: Plan,
  random: SeededRandom,
): Values {
  if (kind.byPressure) {
    const batch = kind.category === 2 && {
      groupCode: `HL${station.id}-${formatInstant(new Date(begin)).replace(/\D/g, '').slice(0, 12)}`,
      temperature: 15 + (station.id % 12),
    };
    const gas = kind.category === 3 && {
      fillingWeight: round(Number(row.volume) * (0.11 + random.next() * 0.04), 2),
    };
    return { ...batch, ...gas, fillingPressure: round(Number(row.nominalWorkingPressure) * share, 1) };
  }
  const { selfWeight } = row;
  const limit = Number(row.fillLimit ?? Number(row.volume) * 0.38);
  return {
    selfWeight,
    // A cylinder comes back with a little gas in it.
    beginWeight: round(selfWeight + limit * 0.02 * random.next(), 2),
    presetWeight: round(limit * 0.97, 1),
    endWeight: round(selfWeight + limit * share, 2),
  };
}

/** Returns the delay in seconds. A careless station's scales are often offline for hours or days. */
function uploadDelayOf({ station, begin }: Plan, now: Date): number {
  const hours = station.lapseRate > 0.1 ? ([0, 0, 5, 50][(begin / SECOND) % 4] ?? 0) : 0;
  return begin + (hours + 1) * 60 * MINUTE < now.getTime() ? hours * 3600 : 0;
}

export function buildRecords(
  plan: Plan,
  { random, now }: DemoContext,
): { filling: Values; checks: Values[] } {
  const { cylinder, station, begin, overrides, checkedAt } = plan;
  const { row, kind } = cylinder;
  // A filling takes the time to connect the cylinder, plus about a second for each litre.
  const seconds =
    plan.seconds ?? Math.round(random.between(20, 60) + Number(row.volume) * (0.9 + random.next() * 0.5));
  const at = (offset: number): string => formatInstant(new Date(begin + offset * SECOND));
  const guid = `${random.digits(8)}-${random.digits(4)}-4000-8000-${random.digits(12)}`;
  const shared = {
    cylinderBarcode: overrides?.cylinderBarcode ?? row.barcode,
    stationId: station.id,
    operatorName: overrides?.operatorName ?? random.pick(station.operators),
    source: random.chance(0.05) ? 'desk' : 'device',
    insertTime: at(seconds + random.between(60, 600) + uploadDelayOf(plan, now)),
  };
  const delivery = kind.category < 3 &&
    random.chance(kind.category === 1 ? 0.7 : 0.3) && {
      deliveryTime: at(random.between(3600, 7200)),
      deliveryOperator: station.operators[2],
      deliveryUser: random.person(),
      deliveryAddress: `示例街道样板小区${random.between(1, 30)}号楼${random.between(101, 606)}室`,
    };
  const filling: Values = {
    ...shared,
    ...buildReadings(plan, random),
    ...delivery,
    fillingGuid: guid,
    cylinderSpec: row.spec,
    mediumName: kind.mediumName,
    balance: `0${((begin / SECOND) % SCALES) + 1}`,
    beginTime: at(0),
    endTime: at(seconds),
    ...overrides,
  };
  const check = { ...shared, passed: true, appearance: true, marking: true, valve: true, tightness: true };
  const before = {
    ...check,
    ...(plan.failsCheck && { valve: false, disposeMethod: 'repair' }),
    guid: `${guid}-b`,
    stage: 'before',
    time: checkedAt ? formatInstant(new Date(checkedAt)) : at(-random.between(60, 600)),
    endWeight: filling.beginWeight,
  };
  const leak = random.chance(0.01) && {
    tightness: false,
    disposeMethod: random.pick(['repair', 'drain', 'isolate']),
  };
  const after = {
    ...check,
    ...leak,
    guid: `${guid}-a`,
    stage: 'after',
    time: at(seconds + 40),
    endWeight: filling.endWeight,
    press: filling.fillingPressure,
  };
  return {
    filling,
    checks: [
      ...(plan.isUnchecked ? [] : [before]),
      ...(random.chance(1 - station.lapseRate * 2) ? [after] : []),
    ],
  };
}
