/** Detects more gas passing through one scale than its pump and hose can deliver in the time. */
import { countBy, map, round } from 'lodash-es';
import { type Filling, type Finding, createSupportingFigure, isWholeMinute, SECOND } from '../finding.ts';
import { findItemsInRuns, median, groupIntoSeries } from '../statistics.ts';

/** In kg/s, by category from 1. */
const MAX_FLOW = [0.8, 1.5, 4];
/** A clock adjustment or a truncated record can make one filling look fast, but not five out of ten. */
const [MIN_FAST_FILLINGS, WINDOW_SIZE] = [5, 10];

/**
 * The longest that a filling can have taken: its recorded duration, or the time until the next cylinder began.
 * `together` is the number of fillings that began on the same clock tick. All but the last of them had to fit within
 * that tick.
 */
function maxDurationOf(
  { begin, seconds, balance, barcode }: Filling,
  next: Filling | undefined,
  together: number,
): number {
  const tick = isWholeMinute(begin) ? 60 : 1;
  // Many scales report no end time, or repeat the start time.
  const own = seconds ? seconds + tick : Infinity;
  if (!next || !balance || next.barcode === barcode) return own;
  return Math.min(own, next.begin === begin ? tick / (together - 1) : (next.begin - begin) / SECOND + tick);
}

/**
 * Takes one week's fillings by weight. Only records from devices are used, because typed times are not measurements.
 */
export function detectTooFast(fillings: Filling[], week: string): Finding[] {
  const scales = groupIntoSeries(
    fillings.filter(({ isFromDevice }) => isFromDevice),
    ({ stationId, balance }) => [stationId, balance],
    ({ begin }) => begin,
  );
  return scales.flatMap((series): Finding | [] => {
    const together = countBy(series, 'begin');
    const fastFillings = series
      .map((filling, position) => ({
        id: filling.id,
        position,
        flow: filling.weight / maxDurationOf(filling, series[position + 1], together[filling.begin] ?? 1),
        limit: MAX_FLOW[filling.category - 1] ?? Infinity,
      }))
      .filter(({ flow, limit }) => flow > limit);
    const found = findItemsInRuns(
      fastFillings,
      MIN_FAST_FILLINGS,
      (_, first, last) => last.position - first.position < WINDOW_SIZE,
    );
    if (found.length === 0) return [];
    const [{ stationId, balance }] = series;
    return {
      kind: 'tooFast',
      stationId,
      week,
      subject: balance ?? '',
      reason:
        '同一台秤接连出现用时过短的充装，流速超过设备的能力。可能是记录造假，也可能是几台秤共用一个秤号。',
      grounds: [
        createSupportingFigure('秤号', balance),
        createSupportingFigure('过快的次数', `${found.length} / ${series.length}`),
        createSupportingFigure('流速中位数', `${round(median(map(found, 'flow')), 2)} kg/s`),
        createSupportingFigure('流速上限', `${Math.max(...new Set(map(found, 'limit')))} kg/s`),
      ],
      fillingIds: map(found, 'id'),
    };
  });
}
