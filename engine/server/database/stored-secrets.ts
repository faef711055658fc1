/** Re-encrypts the stored secrets when a database is opened, and finds those that no key can read. */
import { sql } from 'kysely';
import { map } from 'lodash-es';
import { queryRows, type Sql } from './database.ts';
import { isEncrypted, KEY_VARIABLE, type Keyring } from '../keyring.ts';
import type { SecretColumn } from '../plugin.ts';

/** Finds the values that are not encrypted, or are encrypted with another key than the first. */
function findOutdatedValues(
  db: Sql,
  keyring: Keyring,
  { table, column, namedBy = [] }: SecretColumn,
): Promise<{ stored: string; name: string }[]> {
  const name = sql.join([sql`' '`, sql`null`, ...namedBy.map((each) => sql.id(each))]);
  return queryRows(
    db,
    sql`
    select ${sql.id(column)} as stored, concat_ws(${name}) as name from ${sql.table(table)}
    where ${sql.id(column)} is not null and starts_with(${sql.id(column)}, ${keyring.currentPrefix()}) is not true
    order by 2`,
  );
}

/**
 * Re-encrypts every readable secret with the first key. One whose key is missing is kept, since the key may be
 * restored.
 */
export async function encryptStoredSecrets(
  db: Sql,
  keyring: Keyring,
  columns: SecretColumn[],
): Promise<void> {
  for (const secretColumn of columns) {
    const [table, column] = [sql.table(secretColumn.table), sql.id(secretColumn.column)];
    const values = map(await findOutdatedValues(db, keyring, secretColumn), 'stored');
    for (const stored of values) {
      const secret = isEncrypted(stored) ? keyring.decrypt(stored) : stored;
      if (secret === undefined) continue;
      await sql`update ${table} set ${column} = ${await keyring.encrypt(secret)} where ${column} = ${stored}`.execute(
        db,
      );
    }
    // The old rows would stay in the table's file, and their values in the planner's statistics.
    if (!values.every(isEncrypted)) await sql`vacuum (full, analyze) ${table}`.execute(db);
  }
}

const MAX_NAMES = 50;

/** A warning that lists the secrets that no key can decrypt, or undefined if there are none. */
export async function describeLostSecrets(
  db: Sql,
  keyring: Keyring,
  columns: SecretColumn[],
): Promise<string | undefined> {
  const lines: string[] = [];
  for (const column of columns.filter(({ namedBy }) => namedBy)) {
    const values = await findOutdatedValues(db, keyring, column);
    const names = values.flatMap(({ stored, name }) => (keyring.decrypt(stored) === undefined ? name : []));
    const more = names.length > MAX_NAMES ? ` and ${names.length - MAX_NAMES} more` : '';
    if (names.length > 0)
      lines.push(`  ${column.table}.${column.column}: ${names.slice(0, MAX_NAMES).join(', ')}${more}`);
  }
  if (lines.length === 0) return undefined;
  return [
    `warning: These secrets were encrypted under a key that is neither in ${keyring.file} nor in ${KEY_VARIABLE}:`,
    ...lines,
    'They do not work until you add that key or set each of them again. See docs/framework/secrets.md.',
  ].join('\n');
}
