import { difference, map } from 'lodash-es';
import { queryRows, type Sql, sql } from 'qiping/plugin';
import { allocateSerials } from '../../archive/server/index.ts';
import { formatCertificateNumber } from '../number.ts';

/**
 * Returns unused certificate numbers. The counter is part of the transaction, so a series has no gaps. A number that is
 * already in use, from another template or from before there was a counter, is skipped.
 */
export async function allocateCertificateNumbers(db: Sql, series: string, count: number): Promise<string[]> {
  const numbers: string[] = [];
  while (numbers.length < count) {
    const serials = await allocateSerials(db, series, count - numbers.length);
    const candidates = serials.map((serial) => formatCertificateNumber(series, serial));
    const used = await queryRows<{ number: string }>(
      db,
      sql`
      select certificate_no as number from certificate where certificate_no = any (${candidates}::text[])
      union select issued_no from cylinder where issued_no = any (${candidates}::text[])`,
    );
    numbers.push(...difference(candidates, map(used, 'number')));
  }
  return numbers;
}
