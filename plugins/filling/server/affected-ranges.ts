/** Finds the time range of each cylinder's records that must be read when some records arrive or are voided. */
import { map, uniq } from 'lodash-es';
import { CaseInsensitiveMap, groupIgnoringCase, queryRows, type Sql, sql, type Values } from 'qiping/plugin';
import { affectedRange } from '../sequence.ts';
import type { BarcodeRange } from './facts-sql.ts';

/** `barcode` is the cylinder's current barcode. `records` includes those under its former barcodes. */
export interface AffectedRange extends BarcodeRange {
  from: number;
  records: Values[];
}

const END_OF_TIME = Date.parse('9999-01-01');

export const recordTimeOf = ({ beginTime, time = beginTime }: Values): number => Date.parse(String(time));

const isCheck = (record: Values): boolean => 'stage' in record;

/** Maps each of these barcodes that has been replaced to the cylinder's current one. */
async function findReplacedBarcodes(db: Sql, barcodes: string[]): Promise<CaseInsensitiveMap<string>> {
  const rows = await queryRows<{ former: string; present: string }>(
    db,
    sql`
    select distinct past.barcode as former, cylinder.barcode as present
    from unnest(${barcodes}::text[]) requested (barcode)
    join cylinder_past past on upper(past.barcode) = upper(requested.barcode collate "C")
    join cylinder on cylinder.id = cylinder_id and cylinder.barcode <> past.barcode`,
  );
  return new CaseInsensitiveMap(rows.map(({ former, present }) => [former, present]));
}

export async function findAffectedRanges(db: Sql, records: Values[]): Promise<AffectedRange[]> {
  const replacements = await findReplacedBarcodes(db, uniq(map(records, 'cylinderBarcode')).map(String));
  const barcodeOf = ({ cylinderBarcode }: Values): string =>
    replacements.get(String(cylinderBarcode)) ?? String(cylinderBarcode);
  return [...groupIgnoringCase(records, barcodeOf).values()].map((own) => ({
    ...affectedRange(own.map(recordTimeOf)),
    // A failed check affects every filling until the next check, however much later that is.
    ...(own.some(isCheck) && { until: END_OF_TIME }),
    barcode: barcodeOf(own[0] as Values),
    records: own,
  }));
}
