import { type Issuer, queryRows, sql } from 'qiping/plugin';

/**
 * A barcode is the division's six digits followed by twelve from a sequence. Numbers that are already in use are
 * skipped.
 */
export const issueBarcodes: Issuer = async (rows, { db }) => {
  const serials: string[] = [];
  const divisions = JSON.stringify([...new Set(rows.map(({ divisionCode }) => divisionCode))]);
  while (serials.length < rows.length) {
    const free = await queryRows<{ serial: string }>(
      db,
      sql`
      with drawn as materialized (
        select nextval('issued_barcode')::text as serial from generate_series(1, ${rows.length - serials.length}::integer))
      select serial from drawn where not exists (
        select from json_array_elements_text(${divisions}::json) division join cylinder on barcode = division || serial)
      order by serial`,
    );
    for (const { serial } of free) serials.push(serial);
  }
  return rows.map(({ divisionCode }, index) => `${String(divisionCode)}${serials[index]}`);
};
