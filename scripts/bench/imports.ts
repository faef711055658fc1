/** An import over HTTP, against parsing the same file and one plain insert of its rows into the same table. */
import assert from 'node:assert/strict';
import { parse } from 'csv-parse/sync';
import { sql } from 'kysely';
import { times } from 'lodash-es';
import XLSX from 'xlsx';
import type { ImportReply } from '../../engine/schema/view/views.ts';
import { type Measurement, interleave, formatTiming } from './measure.ts';
import type { BenchServer } from './bench-server.ts';

const ROWS = 50_000;
const HEADER =
  '气瓶条码,设备品种,产品编号,充装介质,制造单位,制造年月,气瓶型号,公称工作压力(MPa),容积(L),空瓶重量(kg),最近一次检验日期,下次检验日期,单位内编号,备注';

type Cells = (string | number)[][];

function ledger(): Cells {
  const rows = times(ROWS, (index) => {
    const [number, month] = [String(index).padStart(7, '0'), String((index % 12) + 1).padStart(2, '0')];
    return [
      `99010500000${number}`,
      '液化石油气钢瓶',
      `B${number}`,
      '液化石油气',
      `示例第${index % 5}制造厂`,
      `2024-${month}`,
      'YSP35.5',
      2.1,
      35.5,
      16.5,
      '',
      `2028-${month}`,
      `CY-${number}`,
      '',
    ];
  });
  return [HEADER.split(','), ...rows];
}

const FORMATS: Record<string, { write: (cells: Cells) => Buffer; read: (file: Buffer) => Cells }> = {
  xlsx: {
    write: (cells) =>
      XLSX.write(
        { SheetNames: ['A'], Sheets: { A: XLSX.utils.aoa_to_sheet(cells) } },
        { type: 'buffer', compression: true, bookSST: true },
      ) as Buffer,
    read: (file) => XLSX.utils.sheet_to_json(XLSX.read(file, { dense: true }).Sheets.A ?? {}, { header: 1 }),
  },
  csv: { write: (cells) => Buffer.from(cells.join('\n')), read: (file) => parse(file) },
};

export async function benchImports({ runtime, call }: BenchServer): Promise<Measurement[]> {
  const db = runtime.database.sql;
  const insertPlainly = (cells: Cells): Promise<unknown> =>
    sql`
    insert into cylinder (barcode, serial_number, make_date, spec, nominal_working_pressure, volume, self_weight,
      next_inspection_date, self_code, station_id, division_code, type_id, medium_id, vendor_id, category, belong_type,
      is_installed_pressure_retaining_value, scrap_date, is_assessed, cylinder_status, black_list, approval_status,
      record_time, last_modify_time)
    select r->>0, r->>2, (r->>5 || '-01')::date, r->>6, (r->>7)::numeric, (r->>8)::numeric, (r->>9)::numeric,
      (r->>11 || '-01')::date, r->>12, 1, '0', 1, 1, 1, 1, 0, 2, '2032-01-01', false, 0, false, 3, now(), now()
    from jsonb_array_elements(${JSON.stringify(cells.slice(1))}::jsonb) r`.execute(db);
  const prepare = async (): Promise<void> => {
    await sql`delete from cylinder where barcode like '990105%'`.execute(db);
    await sql`vacuum analyze cylinder`.execute(db);
  };

  const measurements: Measurement[] = [];
  for (const [name, { write, read }] of Object.entries(FORMATS)) {
    const file = write(ledger());
    const body = new FormData();
    body.set('file', new Blob([new Uint8Array(file)]), `ledger.${name}`);
    const upload = async (): Promise<void> =>
      assert.equal(
        (await call<ImportReply>('station', '/api/import/cylinder', { method: 'POST', body })).accepted,
        ROWS,
      );
    const { ours, plain } = await interleave(
      3,
      { ours: upload, plain: () => insertPlainly(read(file)) },
      { prepare },
    );
    const ratio = ours.median / plain.median;
    measurements.push({
      measure: `Import: 50,000 rows of .${name}`,
      ours: `${formatTiming(ours)}, ${ratio.toFixed(1)} times`,
      baseline: formatTiming(plain),
      target: '3 times',
      isMet: ratio <= 3,
    });
  }
  return measurements;
}
