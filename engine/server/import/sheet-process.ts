/** Reads one file and ends. The workbook reader has known flaws; here they can harm nothing but this process. */
import type { Refusal } from '../refusal.ts';
import { parseSheets } from './parse-sheets.ts';
import type { Sheet } from './sheet.ts';

/** The sheets travel as JSON text, which is several times quicker than cloning a million cells. */
export type Outcome = { sheets: Sheet[] } | Pick<Refusal, 'code' | 'phrase'>;

const report = (outcome: Outcome): unknown => process.send?.(JSON.stringify(outcome));

process.once('disconnect', () => process.exit());
process.on('message', (bytes: Buffer) => {
  parseSheets(bytes).then(
    (sheets) => report({ sheets }),
    ({ code, phrase }: Refusal) => report({ code, phrase }),
  );
});
