import { sql } from 'kysely';
import { map } from 'lodash-es';
import { openStorage } from '../../app/assemble.ts';
import { sha256 } from '../../plugins/login/server/sha256.ts';

export async function withStorage(copy, work) {
  const storage = await openStorage(copy);
  return Promise.resolve(work(storage)).finally(() => storage.close());
}

async function filesOf(store) {
  const files = {};
  for (const key of await store.keys()) files[key] = sha256((await store.get(key)).content.toString('hex'));
  return files;
}

const SHAPE = `
  select indrelid::regclass || regexp_replace(pg_get_indexdef(indexrelid), '^CREATE( UNIQUE)? .* USING', '\\1') || indisvalid
  from pg_index join pg_class on oid = indrelid where relnamespace::regnamespace::text in ('public', 'qiping')
  union all select concat_ws(' ', conrelid::regclass, conname, convalidated) from pg_constraint
  where connamespace::regnamespace::text in ('public', 'qiping') and contype <> 'n'
  union all select concat_ws(' ', tgrelid::regclass, tgname, tgenabled) from pg_trigger where not tgisinternal`;

/** Every row, sequence, index, constraint, trigger and file, read in another way than a backup reads them. */
export async function contentsOf({ database, files }) {
  const stored = await database.sql.transaction().execute(async (db) => {
    const texts = async (query) =>
      map((await sql.raw(`select * from (${query}) found (text)`).execute(db)).rows, 'text').sort();
    await sql`set local timezone = 'UTC'`.execute(db);
    const tables = {};
    for (const name of await texts(
      `select oid::regclass::text from pg_class where relnamespace::regnamespace::text in ('public', 'qiping') and relkind in ('r', 'p', 'm')`,
    )) {
      // An upgraded database has its columns in another order than a new one.
      const columns = await texts(
        `select quote_ident(attname) from pg_attribute where attrelid = $$${name}$$::regclass and attnum > 0 and not attisdropped`,
      );
      tables[name] = await texts(`select row(${columns.join(', ')})::text from ${name}`);
    }
    return {
      tables,
      sequences: await texts(`select concat_ws(' ', sequencename, last_value) from pg_sequences`),
      shape: await texts(SHAPE),
    };
  });
  return { ...stored, files: await filesOf(files) };
}
