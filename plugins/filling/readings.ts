/** Derives weights from a record's readings, and detects readings that are impossible. */
import { compact, max } from 'lodash-es';
import type { EntityRow } from 'qiping/plugin';

/** The readings in a record. A scale sends zero for anything that it has not measured. */
export type Readings = Partial<
  Pick<
    EntityRow<'filling'>,
    | 'cylinderSpec'
    | 'mediumName'
    | 'selfWeight'
    | 'beginWeight'
    | 'endWeight'
    | 'fillingWeight'
    | 'presetWeight'
    | 'fillingPressure'
  >
>;

type Weight = number | null | undefined;

/**
 * Weights are compared in whole grams and pressures in whole kilopascals, so that floating-point error never decides a
 * verdict.
 */
export const thousandths = (amount: number): number => Math.round(amount * 1000);

/** Returns null if either weight is unknown, or if the difference would be negative. */
function subtractWeight(gross: Weight, part: Weight): number | null {
  return gross && part && gross >= part ? (thousandths(gross) - thousandths(part)) / 1000 : null;
}

/** If the end weight equals the amount put in, the scale has not measured the gross weight. */
function measuredEndWeight({ endWeight, fillingWeight }: Readings): Weight {
  return endWeight === fillingWeight ? null : endWeight;
}

function grossWeightOf(readings: Readings): Weight {
  const { beginWeight, endWeight, fillingWeight } = readings;
  return endWeight
    ? measuredEndWeight(readings)
    : beginWeight && fillingWeight && beginWeight + fillingWeight;
}

/** The weight of gas in the cylinder after filling, or null if it cannot be derived. `tare` is the archive's. */
export function netWeightOf(tare: Weight, readings: Readings): number | null {
  return subtractWeight(grossWeightOf(readings), tare || readings.selfWeight);
}

/** The highest net weight that any of the readings implies, so that one wrong figure cannot hide an overfill. */
export function greatestNetWeightOf(tare: Weight, readings: Readings): number | undefined {
  const { selfWeight, beginWeight, fillingWeight } = readings;
  const gross = measuredEndWeight(readings) || (beginWeight && fillingWeight && beginWeight + fillingWeight);
  // If the archive's tare exceeds the gross weight it must be wrong, so the record's tare is used.
  const net = subtractWeight(gross, tare) ?? subtractWeight(gross, selfWeight);
  return max(compact([net, subtractWeight(gross, beginWeight), fillingWeight]));
}

/** Whether the gross weight after filling is less than the tare, the weight before, or the amount put in. */
export function hasImpossibleWeights(tare: Weight, readings: Readings): boolean {
  const { selfWeight, beginWeight, fillingWeight } = readings;
  const least = max(compact([tare || selfWeight, beginWeight, fillingWeight])) ?? 0;
  return thousandths(grossWeightOf(readings) || least) < thousandths(least);
}
