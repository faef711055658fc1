/** Detects a run of weights that are more alike than a real scale's readings would be. */
import { map, max, min, uniq } from 'lodash-es';
import { type Filling, type Finding, createSupportingFigure } from '../finding.ts';
import { findItemsInRuns, groupIntoSeries } from '../statistics.ts';

/**
 * For each resolution of a scale (`division`), a warning needs `length` consecutive fillings within `range`. Both
 * weights are in grams. Honest fillings that vary by only 40 g would begin such a run less than once in ten million
 * times.
 */
const RUNS = [
  { division: 100, length: 70, range: 0 },
  { division: 50, length: 25, range: 0 },
  { division: 1, length: 20, range: 20 },
];
/** With fewer distinct readings, round numbers do not reveal the scale's resolution. */
const MIN_DISTINCT_READINGS = 8;

const grams = (kilograms: number): number => Math.round(kilograms * 1000);

/** Returns undefined for a scale so coarse that honest fillings would all read the same. */
function selectRunLimit(series: Filling[]): (typeof RUNS)[number] | undefined {
  const readings = uniq(series.flatMap(({ weight, endWeight }) => [grams(weight), grams(endWeight ?? 0)]));
  const countsIn = (division: number): boolean => readings.every((reading) => reading % division === 0);
  if (readings.length >= MIN_DISTINCT_READINGS && [200, 500].some(countsIn)) return undefined;
  return RUNS.find(({ division }) => countsIn(division));
}

/** Takes one week's fillings by weight. */
export function detectUniformWeights(fillings: Filling[], week: string): Finding[] {
  const scales = groupIntoSeries(
    fillings,
    ({ stationId, balance, spec }) => [stationId, balance, spec],
    ({ begin }) => begin,
  );
  return scales.flatMap((series): Finding | [] => {
    const run = selectRunLimit(series);
    if (!run) return [];
    const found = findItemsInRuns(series, run.length, (some) => {
      const weights = map(some, 'weight');
      return grams(Math.max(...weights) - Math.min(...weights)) <= run.range;
    });
    if (found.length === 0) return [];
    const [{ stationId, balance, spec }] = series;
    const weights = map(found, 'weight');
    return {
      kind: 'uniformWeights',
      stationId,
      week,
      subject: JSON.stringify([balance, spec]),
      reason:
        '同一台秤接连的充装量几乎完全相同，而真实的称重总有起伏。可能是记录造假，也可能是上传了预置量而不是读数。',
      grounds: [
        createSupportingFigure('秤号', balance),
        createSupportingFigure('雷同的次数', `${found.length} / ${series.length}`),
        createSupportingFigure('充装量', `${uniq([min(weights), max(weights)]).join(' ~ ')} kg`),
        createSupportingFigure('气瓶规格', spec),
        createSupportingFigure('预警界限', `${run.length} × ±${run.range / 2000} kg`),
      ],
      fillingIds: map(found, 'id'),
    };
  });
}
