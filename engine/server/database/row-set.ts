import { sql } from 'kysely';
import { typeOf } from '../../schema/field-types/index.ts';
import { isEmpty, type Json, type Values } from '../../schema/json.ts';
import type { Field } from '../../schema/model.ts';
import type { Fragment } from './database.ts';
import { columnOf } from './tables.ts';

/** Rows as a table that SQL can select from, sent as one parameter. Its column `@position` counts from 1. */
export function rowSet(fields: Field[], rows: Values[]): Fragment {
  const types = fields.map(typeOf);
  const encode = (value: Json | undefined, index: number): Json =>
    isEmpty(value) ? null : (types[index]?.toDatabase?.(value) ?? value);
  const json = JSON.stringify(
    rows.map((row) => fields.map((field, index) => encode(row[field.name], index))),
  );
  const columns = fields.map((field, index) => {
    const type = typeOf(field).sqlType(field);
    return sql`(cells ->> ${sql.lit(index)})::${sql.raw(type)} as ${sql.id(columnOf(field))}`;
  });
  return sql`(select ${sql.join([sql`"@position"`, ...columns])}
    from jsonb_array_elements(${json}::jsonb) with ordinality as given(cells, "@position"))`;
}
