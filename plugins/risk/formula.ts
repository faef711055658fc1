/** The risk score. Each part is a rate, and earns its weight in the proportion of that rate to a ceiling. */
import { mapValues, round, sum } from 'lodash-es';

export type PartName = 'abnormal' | 'overdue' | 'licence' | 'warnings' | 'problems';
export type BaseName = 'fillings' | 'cylinders' | 'stations';
/** The keys are the names of the measures in the report that counts them. */
export type Counts = Record<PartName | BaseName, number>;
export type Level = 'high' | 'medium' | 'low' | 'unrated';

export interface Part {
  /** The count that is the rate's denominator. */
  base: BaseName;
  weight: number;
  /** The rate that earns the whole weight. */
  ceiling: number;
  /** A number of good cases added to the denominator, so that one bad case out of two does not count as 50%. */
  padding: number;
}

/** Fewer cases than this are a small sample. */
export const MIN_SAMPLE_SIZE = 20;

export const PARTS: Record<PartName, Part> = {
  abnormal: { base: 'fillings', weight: 30, ceiling: 0.2, padding: MIN_SAMPLE_SIZE },
  overdue: { base: 'cylinders', weight: 25, ceiling: 0.3, padding: MIN_SAMPLE_SIZE },
  licence: { base: 'stations', weight: 15, ceiling: 1, padding: 0 },
  warnings: { base: 'stations', weight: 15, ceiling: 2, padding: 0 },
  problems: { base: 'stations', weight: 15, ceiling: 3, padding: 0 },
};

/** The lowest score of each level. */
export const THRESHOLDS = { high: 40, medium: 20 };

export interface RiskRating {
  counts: Counts;
  points: Record<PartName, number>;
  /** The sum of the points as they are shown. */
  score: number;
  level: Level;
}

/** A disabled station is not counted in the denominator, but its warnings and problems still count against it. */
export function rateOf(name: PartName, counts: Counts): number {
  const { base, padding } = PARTS[name];
  return counts[name] / Math.max(1, counts[base] + padding);
}

export function isSmallSample({ base, padding }: Part, counts: Counts): boolean {
  return counts[base] < padding;
}

/** A small sample can give a high or medium level, but never a low one. */
function riskLevelOf(score: number, counts: Counts): Level {
  if (score >= THRESHOLDS.high) return 'high';
  if (score >= THRESHOLDS.medium) return 'medium';
  return Object.values(PARTS).some((part) => isSmallSample(part, counts)) ? 'unrated' : 'low';
}

export function calculateRating(counts: Counts): RiskRating {
  const points = mapValues(PARTS, ({ weight, ceiling }, name) =>
    round(weight * Math.min(1, rateOf(name as PartName, counts) / ceiling), 1),
  );
  const score = round(sum(Object.values(points)), 1);
  return { counts, points, score, level: riskLevelOf(score, counts) };
}
