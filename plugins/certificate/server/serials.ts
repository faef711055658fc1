import { sql } from 'kysely';
import { difference, map } from 'lodash-es';
import { rowsOf, type Sql } from '../../../engine/server/database/database.ts';
import { drawSerials } from '../../units/server/serials.ts';
import { numberIn } from '../number.ts';

/**
 * Returns unused certificate numbers. The counter is part of the transaction, so a series has no gaps. A number that is
 * already in use, from another template or from before there was a counter, is skipped.
 */
export async function drawNumbers(db: Sql, series: string, count: number): Promise<string[]> {
  const numbers: string[] = [];
  while (numbers.length < count) {
    const serials = await drawSerials(db, series, count - numbers.length);
    const drawn = serials.map((serial) => numberIn(series, serial));
    const used = await rowsOf<{ number: string }>(
      db,
      sql`
      select certificate_no as number from certificate where certificate_no = any (${drawn}::text[])
      union select issued_no from cylinder where issued_no = any (${drawn}::text[])`,
    );
    numbers.push(...difference(drawn, map(used, 'number')));
  }
  return numbers;
}
