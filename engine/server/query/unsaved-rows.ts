/** Reads computed fields as if some rows had been saved, by the same SQL that reads them afterwards. Nothing is written. */
import { sql } from 'kysely';
import { groupBy, keyBy, map } from 'lodash-es';
import { storedFields } from '../../schema/fields.ts';
import type { Row } from '../../schema/json.ts';
import { ALWAYS, type Entity, type Field } from '../../schema/model.ts';
import { type Fragment, queryReadOnly } from '../database/database.ts';
import { rowSet } from '../database/row-set.ts';
import { columnOf } from '../database/tables.ts';
import type { Context } from '../runtime.ts';
import { selectAll } from './query.ts';
import { formatRows } from './read.ts';
import { rewrite } from './rewrite/rewrite.ts';
import { allTrue } from './sql/comparison.ts';
import { relationOf } from './sql/relation.ts';
import { buildSelect } from './sql/select.ts';

/** Rows that take the place of the stored ones whose field `replaces.field` is `replaces.id`. */
export interface UnsavedRows {
  entity: Entity;
  /** A new row has a negative id. */
  rows: Row[];
  replaces: { field: Field; id: number };
}

const columnsOf = (entity: Entity): Field[] => [entity.id, ...storedFields(entity)];

/** The name under which the statement has these rows. */
const nameOf = (rows: UnsavedRows, all: UnsavedRows[]): string => `@unsaved${all.indexOf(rows)}`;

/** The entity's rows as they would be. */
function tableWith(entity: Entity, own: UnsavedRows[], all: UnsavedRows[], context: Context): Fragment {
  const columns = sql.join(columnsOf(entity).map((field) => sql.id(columnOf(field))));
  const stays = allTrue(
    own.map(({ replaces }) => sql`${sql.id(columnOf(replaces.field))} is distinct from ${replaces.id}`),
  );
  const parts = [
    sql`select ${columns} from ${relationOf(entity, context)} stored where ${stays}`,
    ...own.map((rows) => sql`select ${columns} from ${sql.id(nameOf(rows, all))}`),
  ];
  return sql`(${sql.join(parts, sql` union all `)})`;
}

/** Gives these fields of the `wanted` rows in their order, masked and withheld as in a list. It adds no scope. */
export async function readUnsaved(
  context: Context,
  all: UnsavedRows[],
  wanted: UnsavedRows,
  fields: Field[],
): Promise<Row[]> {
  const { entity, rows } = wanted;
  if (fields.length === 0 || rows.length === 0) return rows.map(({ id }) => ({ id }));
  const replacedTables = new Map(
    Object.entries(groupBy(all, 'entity.name')).map(([name, own]) => [
      name,
      tableWith((own[0] as UnsavedRows).entity, own, all, context),
    ]),
  );
  // Materialized, the rows are parsed once, however often a subquery reads them.
  const definitions = all.map(
    (each) => sql`${sql.id(nameOf(each, all))} as materialized ${rowSet(columnsOf(each.entity), each.rows)}`,
  );
  const scan = rewrite(
    { entity, where: ALWAYS, from: { kind: 'table', name: nameOf(wanted, all) } },
    context,
  );
  const selection = { select: selectAll(fields) };
  const select = buildSelect({ ...scan, hints: { ...scan.hints, replacedTables } }, selection, context);
  const found = await queryReadOnly<Row>(context, sql`with ${sql.join(definitions)} ${select}`);
  const byId = keyBy(formatRows(found, selection, 0, context), 'id');
  return map(rows, ({ id }) => byId[id] as Row);
}
