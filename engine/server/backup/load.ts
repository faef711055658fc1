/** Puts a backup's rows and sequences into tables that the migrations have made. */
import { sql } from 'kysely';
import { differenceBy, find, map } from 'lodash-es';
import { type Fragment, rowsOf, type Sql } from '../database/database.ts';
import { SetupError } from '../refusal.ts';
import { type Column, namesOf, type Table, tablesOf } from './catalog.ts';
import type { Manifest } from './manifest.ts';

const TYPE = /^([\w .]|"[^"]+")+(\(\d+(,-?\d+)?\))?[a-z ]*(\[\])?$/;

/** A type cannot be a parameter. */
function typeOf({ type }: Column): Fragment {
  if (!TYPE.test(type)) throw new SetupError(`"${type}" is not the name of a type`);
  return sql.raw(type);
}

/** What was added by hand, past the migrations, keeps its values at least. */
async function addStrays(db: Sql, { tables }: Manifest): Promise<void> {
  const made = await tablesOf(db);
  for (const { name, columns } of tables) {
    const known = find(made, { name });
    const strays = differenceBy(columns, known?.columns ?? [], 'name');
    if (strays.length === 0) continue;
    if (!known) await sql`create table ${sql.id(name)} ()`.execute(db);
    for (const column of strays)
      await sql`alter table ${sql.id(name)} add ${sql.id(column.name)} ${typeOf(column)}`.execute(db);
    console.warn(
      `warning: No migration makes ${name} (${map(strays, 'name').join(', ')}). Its values are restored, but no key, default or index.`,
    );
  }
}

/** Leaves the backup's tables there and empty: it has the rows that migrations add, too, as they have since become. */
export async function prepareFor(db: Sql, manifest: Manifest): Promise<void> {
  await sql`truncate ${sql.join((await tablesOf(db)).map(({ name }) => sql.id(name)))}`.execute(db);
  await addStrays(db, manifest);
}

/** Gives the number of rows. */
export async function loadRows(db: Sql, { name, columns }: Table, json: string): Promise<number> {
  const cells = columns.map((column, index) => sql`(cells ->> ${sql.lit(index)})::${typeOf(column)}`);
  const [loaded] = await rowsOf<{ count: number }>(
    db,
    sql`
    with loaded as (
      insert into ${sql.id(name)} (${sql.join(columns.map((column) => sql.id(column.name)))}) overriding system value
      select ${sql.join(cells)} from jsonb_array_elements(${json}::text::jsonb) as given (cells) returning 1)
    select count(*) from loaded`,
  );
  return loaded?.count ?? 0;
}

/** Sets the sequences, and works out again what follows from the rows. */
export async function settle(db: Sql, { tables, sequences }: Manifest): Promise<void> {
  await sql`
    select setval(to_regclass(quote_ident(name)), value, "isCalled")
    from json_to_recordset(${JSON.stringify(sequences)}::json) as given (name text, value bigint, "isCalled" boolean)`.execute(
    db,
  );
  await sql`analyze ${sql.join(tables.map(({ name }) => sql.id(name)))}`.execute(db);
  for (const view of await namesOf(db, 'm')) await sql`refresh materialized view ${sql.id(view)}`.execute(db);
}
