/**
 * The project's time zone, which decides every day and local time whatever the server's or the browser's own zone is.
 * One process serves one project, so the zone is set once for the process.
 */
import { memoize } from 'lodash-es';

export interface TimeZone {
  /** An IANA name, such as Europe/Berlin. */
  name: string;
  /** An offset such as +05:30 that holds for all dates, in place of the zone's history. */
  fixedOffset?: string;
}

const MINUTE = 60_000;
const DAY = 86_400_000;

/** No zone changed its offset before this, and some browsers switch to the Julian calendar for much earlier dates. */
const EARLIEST = Date.UTC(1800, 0);

/** The offset from UTC at a time. Both are in milliseconds. */
type OffsetReader = (time: number) => number;

function createIntlReader(timeZone: string): OffsetReader {
  const format = new Intl.DateTimeFormat('en-US', {
    timeZone,
    hourCycle: 'h23',
    weekday: 'short',
    hour: 'numeric',
    minute: 'numeric',
    second: 'numeric',
  });
  const weekdays = ['Sun', 'Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat'];
  return (time) => {
    const date = new Date(Math.max(time, EARLIEST));
    const parts = Object.fromEntries(format.formatToParts(date).map(({ type, value }) => [type, value]));
    // The local day is the day before, the same day or the day after, which its weekday tells.
    const days = ((weekdays.indexOf(parts.weekday ?? '') - date.getUTCDay() + 8) % 7) - 1;
    const hours = days * 24 + Number(parts.hour) - date.getUTCHours();
    const minutes = hours * 60 + Number(parts.minute) - date.getUTCMinutes();
    // The local mean times of the 19th century have seconds in their offsets, which ISO 8601 cannot write.
    return Math.round(minutes + (Number(parts.second) - date.getUTCSeconds()) / 60) * MINUTE;
  };
}

function createOffsetReader({ name, fixedOffset }: TimeZone): OffsetReader {
  if (fixedOffset) {
    const offset = -Date.parse(`1970-01-01T00:00:00${fixedOffset}`);
    return () => offset;
  }
  // Intl is too slow for every cell of an export. It is asked once for each day, and again only on a day of change.
  const read = createIntlReader(name);
  const atStartOf = memoize((day: number) => read(day * DAY));
  return (time) => {
    const day = Math.floor(time / DAY);
    const offset = atStartOf(day);
    return offset === atStartOf(day + 1) ? offset : read(time);
  };
}

let zone: TimeZone = { name: 'UTC' };
let readOffset: OffsetReader = () => 0;

export function setTimeZone(timeZone: TimeZone): void {
  readOffset = createOffsetReader(timeZone);
  zone = timeZone;
}

export function getTimeZone(): TimeZone {
  return zone;
}

/** The zone's offset from UTC at a time. Both are in milliseconds. */
export function offsetAt(time: number): number {
  return readOffset(time);
}

/**
 * The time at which the zone's clocks show `clockTime`, which is given in milliseconds as if it were UTC. As in
 * PostgreSQL, a skipped time is read by the offset before the change, and a repeated time is by default the later one.
 */
export function timeOfClock(clockTime: number, repeated: 'earlier' | 'later' = 'later'): number {
  const [before, after] = [offsetAt(clockTime - DAY), offsetAt(clockTime + DAY)];
  if (before === after) return clockTime - before;
  const [preferred, other] = repeated === 'later' ? [after, before] : [before, after];
  const fits = (offset: number): boolean => offsetAt(clockTime - offset) === offset;
  return clockTime - ([preferred, other].find(fits) ?? before);
}

/** The SQL that follows a value to convert it between an instant and the zone's local time. */
export function atTimeZoneSql(): string {
  const { name, fixedOffset } = zone;
  return fixedOffset ? `at time zone interval '${fixedOffset}'` : `at time zone '${name}'`;
}
