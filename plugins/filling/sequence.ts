/**
 * The rules that judge a filling by the records around it. They read a whole time range, so the order of arrival does
 * not matter.
 */
import { max, min, sortBy } from 'lodash-es';
import { type Verdict, VERDICTS } from './verdicts.ts';

/** One filling of a cylinder. Times are in milliseconds. */
export interface SequenceFilling {
  stationId: number;
  guid: string;
  begin: number;
  end: number | null;
  /** Null where the cylinder had no archive. */
  dailyLimit: number | null;
  verdicts: Verdict[];
  /** A filling that its station voided itself still counts. */
  isVoidedByStation?: boolean | null;
}

/** A passed check of the same cylinder before filling. */
export interface PassedCheck {
  stationId: number;
  time: number;
}

export interface SequenceResult<L extends SequenceFilling> {
  link: L;
  verdicts: Verdict[];
  /** The filling that this one tops up, if it is a top-up. */
  follows?: L;
  /** The filling's number within its day. Null for a top-up. */
  dayCount: number | null;
}

const MINUTE = 60_000;
export const DAY = 1440 * MINUTE;
const TOP_UP_WINDOW = 30 * MINUTE;
const CHECK_WINDOW = DAY;
/** A filling's duration is capped at this, so that a wrong end time does not turn all later fillings into top-ups. */
const LONGEST_FILLING = 240 * MINUTE;
const CHINA_OFFSET = 480 * MINUTE;

function startOfDay(time: number): number {
  return Math.floor((time + CHINA_OFFSET) / DAY) * DAY - CHINA_OFFSET;
}

/**
 * Records at these times can change the verdicts of the fillings from `from` up to `until`. Judging those fillings
 * needs the records from `since` onward.
 */
export function affectedRange(times: number[]): { since: number; from: number; until: number } {
  const from = startOfDay(min(times) ?? 0);
  return { since: from - DAY, from, until: startOfDay(max(times) ?? 0) + 2 * DAY };
}

function isTopUpOf({ begin }: SequenceFilling, last: SequenceFilling): boolean {
  return begin - Math.min(last.end ?? last.begin, last.begin + LONGEST_FILLING) < TOP_UP_WINDOW;
}

/** A record that was voided and entered again with other readings is one filling. */
function isReplaced(
  { isVoidedByStation, stationId, begin }: SequenceFilling,
  fillings: SequenceFilling[],
): boolean {
  return (
    Boolean(isVoidedByStation) &&
    fillings.some(
      (other) => !other.isVoidedByStation && other.stationId === stationId && other.begin === begin,
    )
  );
}

/**
 * Judges one cylinder's fillings in time order. Ties are broken by station and guid, so the result is deterministic.
 */
export function judgeInSequence<L extends SequenceFilling>(
  fillings: L[],
  passedChecks: PassedCheck[],
  hasFailedAt: (begin: number) => boolean = () => false,
): SequenceResult<L>[] {
  const counted = fillings.filter((link) => !isReplaced(link, fillings));
  const ordered = counted.length > 1 ? sortBy(counted, 'begin', 'stationId', 'guid') : counted;
  let count = 0;
  return ordered.map((link, index) => {
    const { begin, stationId, dailyLimit } = link;
    const last = ordered[index - 1];
    if (!last || startOfDay(last.begin) !== startOfDay(begin)) count = 0;
    const follows = last && isTopUpOf(link, last) ? last : undefined;
    const dayCount = follows ? null : ++count;
    const found = {
      noBeforeCheck: !passedChecks.some(
        (each) => each.stationId === stationId && each.time <= begin && each.time >= begin - CHECK_WINDOW,
      ),
      failedCheck: !link.verdicts.includes('noArchive') && hasFailedAt(begin),
      tooFrequent: dayCount !== null && dailyLimit !== null && dayCount > dailyLimit,
    };
    const verdicts = VERDICTS.filter((verdict) =>
      verdict in found ? found[verdict as keyof typeof found] : link.verdicts.includes(verdict),
    );
    return { link, verdicts, follows, dayCount };
  });
}
