import { isDay, isMonth } from '../calendar.ts';
import { BadValue, type Cell, cellText } from './field-type.ts';

const MONTH_NAMES = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];

/** A smaller year is a number that was typed into a date-formatted cell. */
const EARLIEST = '1950';

const SPELLINGS = [
  /^(?<year>\d{4})[-/.年](?<month>\d\d?)(?:月份?|[-/.月](?<day>\d\d?)[日号]?)?$/,
  /^(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)?$/,
  /^(?<month>\d\d?)[-/.](?<year>\d{4})$/,
  /^(?:(?<day>\d\d?)-?)?(?<month>[a-z]{3})[a-z]*[-.,]?(?<year>\d{4})$/,
  /^(?<month>[a-z]{3})[a-z]*\.?(?<day>\d\d?),(?<year>\d{4})$/,
];

type Parts = Partial<Record<'year' | 'month' | 'day', string>>;

function partsOf(text: string, value: string): Parts | undefined {
  if (/^\d{4}\.1$/.test(text)) {
    throw new BadValue('“{value}”可能是 1 月，也可能是 10 月，请写作 {year}-01 或 {year}-10', {
      value,
      year: text.slice(0, 4),
    });
  }
  if (/^[3-5]\d{4}$/.test(text))
    throw new BadValue('“{value}”像是丢了日期格式的日期序号，请把该列设为日期格式', { value });
  const [, first, second, year] = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4})$/.exec(text) ?? [];
  if (!year) return SPELLINGS.find((spelling) => spelling.test(text))?.exec(text)?.groups;
  if (Number(first) > 12) return { year, month: second, day: first };
  if (Number(second) > 12 || Number(first) === Number(second)) return { year, month: first, day: second };
  throw new BadValue('“{value}”分不清哪个是月、哪个是日，请按年-月-日填写', { value });
}

/** A date as people type it, as YYYY-MM, YYYY-MM-DD, or the latter with a time. Never a guess. */
export function readTypedDate(cell: Cell): string {
  const value = cellText(cell);
  const [, date = '', time] =
    /^(.*?)(?:[T ](\d\d?:\d\d(?::\d\d)?))?$/s.exec(value.normalize('NFKC').trim()) ?? [];
  const { year, month = '', day } = partsOf(date.replace(/\s/g, '').toLowerCase(), value) ?? {};
  const monthNumber = String(MONTH_NAMES.indexOf(month) + 1 || month);
  const spelled = [year, monthNumber.padStart(2, '0'), day?.padStart(2, '0')].filter(Boolean).join('-');
  if (!(isMonth(spelled) || isDay(spelled)) || spelled < EARLIEST) {
    throw new BadValue('“{value}”不是有效的日期，应写作 2024-03 或 2024-03-15', { value });
  }
  return day && time ? `${spelled} ${time.replace(/^\d:/, '0$&')}` : spelled;
}
