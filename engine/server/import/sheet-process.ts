/**
 * A child process that parses one file and exits. The workbook library has known vulnerabilities, which are contained
 * here.
 */
import type { Language } from '../../schema/languages.ts';
import type { RequestError } from '../errors.ts';
import { parseSheets } from './parse-sheets.ts';
import type { Sheet } from './sheet.ts';
import { setTimeZone, type TimeZone } from '../../schema/time-zone.ts';

export interface SheetProcessInput {
  bytes: Buffer;
  language: Language;
  timeZone: TimeZone;
}

/** The sheets travel as JSON text, which is several times quicker than cloning a million cells. */
export type SheetProcessResult = { sheets: Sheet[] } | Pick<RequestError, 'code' | 'phrase'>;

const report = (outcome: SheetProcessResult): unknown => process.send?.(JSON.stringify(outcome));

process.once('disconnect', () => process.exit());
process.on('message', ({ bytes, language, timeZone }: SheetProcessInput) => {
  setTimeZone(timeZone);
  parseSheets(bytes, language).then(
    (sheets) => report({ sheets }),
    ({ code, phrase }: RequestError) => report({ code, phrase }),
  );
});
