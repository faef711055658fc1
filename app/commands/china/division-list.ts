import { readFile } from 'node:fs/promises';
import { pickBy } from 'lodash-es';
import { isDivision } from '../../../plugins/china/division-code.ts';
import { cellText } from '../../../engine/schema/field-types/field-type.ts';
import { readSheets } from '../../../engine/server/import/read-sheets.ts';
import { SetupError } from '../../../engine/server/errors.ts';
import { LISTED_NAMES } from '../../../plugins/china/server/divisions.ts';

/**
 * Returns the built-in division names by code, overridden by a spreadsheet of codes and names. A row with an empty name
 * removes its division.
 */
export async function readDivisionNames(file: string): Promise<Record<string, string>> {
  const bytes = await readFile(file).catch((error: Error) => {
    throw new SetupError(`--divisions cannot read ${file}: ${error.message}`);
  });
  const [sheet] = await readSheets(bytes, 'zh');
  const names = { ...LISTED_NAMES };
  for (const [index, { number, cells }] of (sheet?.lines ?? []).entries()) {
    const [code = '', name = ''] = cells.map((cell) => cellText(cell).trim());
    const isHeader = index === 0 && !/\d/.test(code);
    if (isDivision(code)) names[code] = name;
    else if (!isHeader)
      throw new SetupError(`${file}, row ${number}: "${code}" is not a six-digit division code.`);
  }
  return pickBy(names, Boolean);
}
