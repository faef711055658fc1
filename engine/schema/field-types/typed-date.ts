import { compact } from 'lodash-es';
import { formatInstant, formatLocalTime, isDay, isMonth, parseLocalTime } from '../calendar.ts';
import { InvalidValueError, type Cell, cellText, normalizeTypedText } from './field-type.ts';

const MONTH_NAMES = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];

/** A smaller year is a number that was typed into a date-formatted cell. */
const MIN_YEAR = '1950';

/** No real date is longer, and the patterns below would be slow on a very long text. */
const MAX_LENGTH = 80;

const DATE_FORMATS = [
  /^(?<year>\d{4})[-/.年](?<month>\d\d?)(?:月份?|[-/.月](?<day>\d\d?)[日号]?)?\.?$/,
  /^(?<year>\d{4})-?(?<month>[a-z]{3})[a-z]*(?:-?(?<day>\d\d?))?$/,
  /^(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)?$/,
  /^(?<month>\d\d?)[-/.](?<year>\d{4})$/,
  /^(?:(?<day>\d\d?)-?)?(?<month>[a-z]{3})[a-z]*[-.,]?(?<year>\d{4})$/,
  /^(?<month>[a-z]{3})[a-z]*\.?(?<day>\d\d?),?(?<year>\d{4})$/,
];

type DateParts = Partial<Record<'year' | 'month' | 'day', string>>;

function parseDateParts(text: string, value: string): DateParts | undefined {
  if (/^\d{4}\.1$/.test(text)) {
    throw new InvalidValueError('“{value}”可能是 1 月，也可能是 10 月，请写作 {year}-01 或 {year}-10', {
      value,
      year: text.slice(0, 4),
    });
  }
  if (/^[3-5]\d{4}(\.\d+)?$/.test(text))
    throw new InvalidValueError('“{value}”像是丢了日期格式的日期序号，请把该列设为日期格式', { value });
  const [, first, second, year] = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4})$/.exec(text) ?? [];
  if (!year) return DATE_FORMATS.find((format) => format.test(text))?.exec(text)?.groups;
  if (Number(first) > 12) return { year, month: second, day: first };
  if (Number(second) > 12 || Number(first) === Number(second)) return { year, month: first, day: second };
  throw new InvalidValueError('“{value}”分不清哪个是月、哪个是日，请按年-月-日填写', { value });
}

const WEEKDAY =
  /\(?((星期|周|礼拜)[一二三四五六日天]|\b(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?\b)\)?,?/i;

const CLOCK =
  /(?:^|[T\s]+|[日号])(?<before>[上下]午)?\s*(?<hour>\d\d?)[:时点](?<minute>\d\d?)(?:[:分](?<second>\d\d?)(?:[.,:]\d+)?秒?|分)?\s*(?<after>[ap]m)?/;
const OFFSET = /\s*(?<utc>Z|UTC|GMT)?\s*(?:(?<offsetHours>[+-]\d\d?):?(?<offsetMinutes>\d\d)?)?/;
/** Java prints the year last, and JavaScript the zone's name. */
const SUFFIX = /(?<cst>CST)?(?<year> \d{4})?(?: \(.*\))?$/;
const TIME = new RegExp(CLOCK.source + OFFSET.source + SUFFIX.source, 'i');

/** CST names several offsets. It is read as local time only if the project's zone had one of them at that time. */
const CST_OFFSETS = ['+08:00', '-06:00'];

const isCst = (localTime: string): boolean =>
  !isNaN(Date.parse(`${localTime}Z`)) &&
  CST_OFFSETS.includes(formatInstant(parseLocalTime(localTime)).slice(19));

const CHINESE_DIGITS = ['〇', '一', '二', '三', '四', '五', '六', '七', '八', '九'];

function toArabicDigits(text: string): string {
  return text
    .replace(/[零○]/g, '0')
    .replace(/[〇一二三四五六七八九]/g, (digit) => String(CHINESE_DIGITS.indexOf(digit)))
    .replace(/(\d?)十(\d?)/g, (_, tens: string, ones: string) => (tens || '1') + (ones || '0'));
}

/** Rewrites forms such as 二〇二一年十二月 and 20210301083000 in the usual way, and removes a weekday. */
function normalizeDateText(text: string): string {
  return normalizeTypedText(text)
    .replace(WEEKDAY, ' ')
    .replace(/[‐-―−]/g, '-')
    .replace(/^[^\d]+年[^\d]+$/, toArabicDigits)
    .replace(/^(\d{8})[T ]?(\d\d)(\d\d)(\d\d)(Z?)$/, '$1 $2:$3:$4$5')
    .trim();
}

/** A range such as 8:00-8:05 must not be read as a time with a UTC offset. */
const TIME_SPAN = /(^|\s)\d\d?:\d\d\s*-\d\d?:\d\d$/;

/** Splits a text into its date, its time on the 24-hour clock, and its offset from UTC if it has one. */
function splitTime(text: string): { date: string; time?: string; offset?: string; cst?: string } {
  if (text.length > MAX_LENGTH) return { date: '?' };
  const typed = normalizeDateText(text);
  const found = TIME.exec(typed);
  if (!found?.groups || TIME_SPAN.test(typed)) return { date: typed };
  const { hour = '', minute = '', second, before, after = before, year = '' } = found.groups;
  const { utc, offsetHours = utc && '+0', offsetMinutes = '00' } = found.groups;
  const hours = after && Number(hour) <= 12 ? (Number(hour) % 12) + (/下|p/i.test(after) ? 12 : 0) : hour;
  return {
    date: typed.slice(0, found.index) + year,
    time: compact([String(hours), minute, second])
      .map((part) => part.padStart(2, '0'))
      .join(':'),
    offset:
      offsetHours && `${offsetHours.charAt(0)}${offsetHours.slice(1).padStart(2, '0')}:${offsetMinutes}`,
    cst: found.groups.cst,
  };
}

/**
 * Parses a date as people type it or programs print it. The result is YYYY-MM, YYYY-MM-DD, or the latter with a time.
 * An ambiguous date is an error, and a time with an offset is converted to the project's time zone.
 */
export function parseTypedDate(cell: Cell): string {
  const value = cellText(cell);
  if (value >= MIN_YEAR && (isMonth(value) || isDay(value))) return value;
  const { date, time, offset, cst } = splitTime(value);
  const { year, month = '', day } = parseDateParts(date.replace(/\s/g, '').toLowerCase(), value) ?? {};
  const monthNumber = String(MONTH_NAMES.indexOf(month) + 1 || month);
  const isoDate = [year, monthNumber.padStart(2, '0'), day?.padStart(2, '0')].filter(Boolean).join('-');
  const instant = offset === undefined ? 0 : Date.parse(`${isoDate}T${time}${offset}`);
  const isForeign = cst && !isCst(`${isoDate}T${time}`);
  if (!(isMonth(isoDate) || isDay(isoDate)) || isoDate < MIN_YEAR || isNaN(instant) || isForeign) {
    throw new InvalidValueError('“{value}”不是有效的日期，应写作 2024-03 或 2024-03-15', { value });
  }
  if (offset) return formatLocalTime(new Date(instant)).replace('T', ' ');
  return day && time ? `${isoDate} ${time}` : isoDate;
}

/** The time of day in a cell that has no date. Spreadsheets store such a time on their day zero. */
export function parseTimeOnly(cell: Cell): string | undefined {
  const { date, time, offset = '', cst = '' } = splitTime(cellText(cell));
  if (typeof cell === 'object' && /^(1899-12-3[01]|1904-01-01)$/.test(date)) return time ?? '00:00';
  return date === '' && time ? time + offset + cst : undefined;
}
