/** Puts a backup's rows and sequences into tables that the migrations have made. */
import { sql } from 'kysely';
import { differenceBy, map } from 'lodash-es';
import { type Fragment, queryRows, type Sql } from '../database/database.ts';
import { SetupError } from '../errors.ts';
import { type Column, listRelations, listTables, qualifiedName, relationSql, type Table } from './catalog.ts';
import type { Manifest } from './manifest.ts';

const TYPE = /^([\w .]|"[^"]+")+(\(\d+(,-?\d+)?\))?[a-z ]*(\[\])?$/;

/** A type name cannot be a bound parameter, so it is validated instead. */
function columnTypeSql({ type }: Column): Fragment {
  if (!TYPE.test(type)) throw new SetupError(`"${type}" is not the name of a type`);
  return sql.raw(type);
}

/**
 * Creates the tables and columns that were added by hand rather than by a migration, so that at least their values
 * survive.
 */
async function addUnmigratedColumns(db: Sql, { tables }: Manifest): Promise<void> {
  const existing = await listTables(db);
  for (const table of tables) {
    const name = qualifiedName(table);
    const known = existing.find((each) => qualifiedName(each) === name);
    const unmigrated = differenceBy(table.columns, known?.columns ?? [], 'name');
    if (unmigrated.length === 0) continue;
    if (!known) await sql`create table ${relationSql(table)} ()`.execute(db);
    for (const column of unmigrated)
      await sql`alter table ${relationSql(table)} add ${sql.id(column.name)} ${columnTypeSql(column)}`.execute(
        db,
      );
    console.warn(
      `warning: No migration makes ${name} (${map(unmigrated, 'name').join(', ')}). Its values are restored, but no key, default or index.`,
    );
  }
}

/**
 * Leaves every table of the backup existing and empty. Rows that migrations insert are removed too, since the backup
 * has their current state.
 */
export async function prepareTables(db: Sql, manifest: Manifest): Promise<void> {
  await addUnmigratedColumns(db, manifest);
  await sql`truncate ${sql.join(manifest.tables.map(relationSql))}`.execute(db);
}

/** Returns the number of inserted rows. */
export async function loadRows(db: Sql, table: Table, json: string): Promise<number> {
  const { columns } = table;
  const cells = columns.map((column, index) => sql`(cells ->> ${sql.lit(index)})::${columnTypeSql(column)}`);
  const [loaded] = await queryRows<{ count: number }>(
    db,
    sql`
    with loaded as (
      insert into ${relationSql(table)} (${sql.join(columns.map((column) => sql.id(column.name)))}) overriding system value
      select ${sql.join(cells)} from jsonb_array_elements(${json}::text::jsonb) as given (cells) returning 1)
    select count(*) from loaded`,
  );
  return loaded?.count ?? 0;
}

/** Restores the sequences, and rebuilds the planner's statistics and the materialized views. */
export async function finishLoad(db: Sql, { tables, sequences }: Manifest): Promise<void> {
  await sql`
    select setval(to_regclass(concat_ws('.', quote_ident(schema), quote_ident(name))), value, "isCalled")
    from json_to_recordset(${JSON.stringify(sequences)}::json) as given (schema text, name text, value bigint, "isCalled" boolean)`.execute(
    db,
  );
  await sql`analyze ${sql.join(tables.map(relationSql))}`.execute(db);
  for (const view of await listRelations(db, 'm'))
    await sql`refresh materialized view ${relationSql(view)}`.execute(db);
}
