/** A browser may not compile code, so the server compiles each form's validator and serves it as a module. */
import { createHash } from 'node:crypto';
import { compileSchemaValidatorsCode } from '@rjsf/validator-ajv8/compileSchemaValidators';
import { sql } from 'kysely';
import type { JsonObject } from '../schema/json.ts';
import { rowsOf, type Sql } from './database/database.ts';

/** By the hash of their schema. There are as many as there are forms. */
const modules = new Map<string, string>();

/** Gives the module's address. The schema is stored, since the browser may ask another process for it. */
export async function publishValidator(db: Sql, schema: JsonObject): Promise<string> {
  const text = JSON.stringify(schema);
  const name = `${createHash('sha256').update(text).digest('hex').slice(0, 32)}.js`;
  await sql`insert into form_schema (name, schema) values (${name}, ${text}) on conflict do nothing`.execute(
    db,
  );
  return `/api/validators/${name}`;
}

export async function validatorModule(db: Sql, name: string): Promise<string | undefined> {
  if (modules.has(name) || !/^[\da-f]{32}\.js$/.test(name)) return modules.get(name);
  const [stored] = await rowsOf<{ schema: string }>(
    db,
    sql`select schema from form_schema where name = ${name}`,
  );
  if (!stored) return undefined;
  // The code is CommonJS and requires ajv's run-time helpers, which the browser hands in.
  const code = compileSchemaValidatorsCode(JSON.parse(stored.schema) as JsonObject);
  modules.set(name, `export default (require) => { const exports = {}; ${code}\nreturn exports; };`);
  return modules.get(name);
}
