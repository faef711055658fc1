/** Detects a week that differs greatly from the station's previous weeks, after adjusting for the season. */
import { clamp, compact, groupBy, map, mapValues, range, round, sumBy } from 'lodash-es';
import { type Finding, createSupportingFigure, shiftWeek, startOf, WEEK } from '../finding.ts';
import { median, robustSpread } from '../statistics.ts';

/** The weeks that make a baseline, and in how many of them the station must have worked. */
export const BASELINE_WEEKS = 8;
const WORKING_WEEKS = 6;
/**
 * The seasonal factor needs at least this many stations of the same type, each with this many fillings in a usual week.
 */
const PEERS = { stations: 3, fillings: 20 };
/** A warning needs a change that is unlikely to be chance (`score`), and large enough to matter. */
const VOLUME = { score: 4, factor: 1.8, fillings: 25 };
const BREACHES = { score: 5, factor: 2, points: 0.08, fillings: 10 };

export const BREACH_SHARE = 'breaches';

export interface WeekTotals {
  fillings: number;
  breaches: number;
  /** The number of days with at least one filling. */
  days: number;
}

export interface History {
  stationId: number;
  stationType: number;
  /** By Monday. A week that is absent had no fillings. */
  weeks: Record<string, WeekTotals>;
}

interface Comparison extends Omit<History, 'weeks'> {
  current: WeekTotals;
  before: WeekTotals[];
  next: WeekTotals;
  usual: number;
}

type Deviation = Pick<Finding, 'subject' | 'reason' | 'grounds'>;

const EMPTY_WEEK: WeekTotals = { fillings: 0, breaches: 0, days: 0 };
const percent = (share: number): string => `${round(share * 100, 1)}%`;

function seasonalFactorOf(peers: Comparison[]): number {
  const largeEnough = peers.filter(({ usual }) => usual >= PEERS.fillings);
  if (largeEnough.length < PEERS.stations) return 1;
  return median(largeEnough.map(({ current, usual }) => current.fillings / usual));
}

/**
 * The share of its usual days on which the station was open. Two weeks without fillings are not treated as a closure.
 */
function openShareOf({ current, next, before }: Comparison): number {
  if (current.days + next.days === 0) return 1;
  return Math.min(1, current.days / median(map(before, 'days')));
}

function findVolumeDeviation(
  comparison: Comparison,
  season: number,
  isComplete: boolean,
): Deviation | undefined {
  const { current, before, usual } = comparison;
  const [count, wholeWeek] = [current.fillings, usual * season];
  // The business of the closed days may be lost, or made up on the other days.
  const expected = clamp(count, wholeWeek * openShareOf(comparison), wholeWeek);
  // The square root of a Poisson count has a standard deviation of about 0.5. Business also varies by at least 10%,
  // which is 5% of the root.
  const roots = before.map(({ fillings }) => Math.sqrt((fillings * expected) / usual));
  const spread = Math.max(0.5, robustSpread(roots), Math.sqrt(expected) / 20);
  const score = (Math.sqrt(count) - Math.sqrt(expected)) / spread;
  const [less, more] = [Math.min(count, expected), Math.max(count, expected)];
  const isFar =
    Math.abs(score) >= VOLUME.score && more >= less * VOLUME.factor && more - less >= VOLUME.fillings;
  if (!isFar || (score < 0 && !isComplete)) return undefined;
  return {
    subject: 'volume',
    reason:
      score > 0
        ? '一周的充装次数远多于本单位的常态，已扣除同类单位的涨落。可能是代充或虚报，也可能是新增了客户。'
        : '一周的充装次数远少于本单位的常态，已扣除同类单位的涨落。可能是瞒报，也可能是停产或设备故障。',
    grounds: [
      createSupportingFigure('当周充装次数', count),
      createSupportingFigure('当周有充装的天数', current.days),
      createSupportingFigure('预计次数', round(expected)),
      createSupportingFigure('偏离程度', `${round(score, 1)} σ`),
      createSupportingFigure('此前各周', map(before, 'fillings').join(', ')),
      createSupportingFigure('同类单位的涨落', `× ${round(season, 2)}`),
    ],
  };
}

function findBreachDeviation({ current: { fillings, breaches }, before }: Comparison): Deviation | undefined {
  if (breaches < BREACHES.fillings) return undefined;
  const [all, faulty] = [sumBy(before, 'fillings'), sumBy(before, 'breaches')];
  const [share, usual] = [breaches / fillings, faulty / all];
  // This is the two-proportion z-test, which allows for a baseline of few fillings.
  const pooled = (breaches + faulty) / (fillings + all);
  const score = (share - usual) / Math.sqrt(pooled * (1 - pooled) * (1 / fillings + 1 / all));
  const isFar =
    score >= BREACHES.score && share >= usual * BREACHES.factor && share - usual >= BREACHES.points;
  if (!isFar) return undefined;
  return {
    subject: BREACH_SHARE,
    reason: '一周的异常充装比例远高于本单位的常态。可能是管理松懈，也可能是气瓶档案没有及时更新。',
    grounds: [
      createSupportingFigure('当周异常比例', `${percent(share)} (${breaches} / ${fillings})`),
      createSupportingFigure('此前的比例', `${percent(usual)} (${faulty} / ${all})`),
      createSupportingFigure('偏离程度', `${round(score, 1)} σ`),
    ],
  };
}

/** Judges a week that has ended. Records can arrive days late, so a shortfall is reported only after one more week. */
export function detectOffBaseline(histories: History[], week: string, now: number): Finding[] {
  const earlier = range(-BASELINE_WEEKS, 0).map((back) => shiftWeek(week, back));
  const comparisons = histories
    .map(({ weeks, ...station }): Comparison => {
      const before = earlier.map((each) => weeks[each] ?? EMPTY_WEEK);
      const [current = EMPTY_WEEK, next = EMPTY_WEEK] = [weeks[week], weeks[shiftWeek(week, 1)]];
      return { ...station, before, current, next, usual: median(map(before, 'fillings')) };
    })
    .filter(({ before }) => before.filter(({ fillings }) => fillings > 0).length >= WORKING_WEEKS);
  const seasons = mapValues(groupBy(comparisons, 'stationType'), seasonalFactorOf);
  const isComplete = now >= startOf(week) + 2 * WEEK;
  return comparisons.flatMap((each) =>
    compact([
      findVolumeDeviation(each, seasons[each.stationType] ?? 1, isComplete),
      findBreachDeviation(each),
    ]).map((deviation): Finding => ({ ...deviation, kind: 'offBaseline', stationId: each.stationId, week })),
  );
}
