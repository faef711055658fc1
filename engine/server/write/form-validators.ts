/**
 * The content security policy forbids `eval`, so the server compiles each form's validator and serves it as a module.
 */
import { createHash } from 'node:crypto';
import { compileSchemaValidatorsCode } from '@rjsf/validator-ajv8/compileSchemaValidators';
import { sql } from 'kysely';
import type { JsonObject } from '../../schema/json.ts';
import { queryRows } from '../database/database.ts';
import type { Sql } from '../database-types.ts';

/** Compiled modules by the hash of their schema. The number of forms bounds the cache. */
const modules = new Map<string, string>();

/** Returns the module's URL. The schema is stored because the browser may fetch that URL from another process. */
export async function publishValidator(db: Sql, schema: JsonObject): Promise<string> {
  const text = JSON.stringify(schema);
  const name = `${createHash('sha256').update(text).digest('hex').slice(0, 32)}.js`;
  await sql`insert into qiping.form_schema (name, schema) values (${name}, ${text}) on conflict do nothing`.execute(
    db,
  );
  return `/api/validators/${name}`;
}

export async function validatorModule(db: Sql, name: string): Promise<string | undefined> {
  if (modules.has(name) || !/^[\da-f]{32}\.js$/.test(name)) return modules.get(name);
  const [stored] = await queryRows<{ schema: string }>(
    db,
    sql`select schema from qiping.form_schema where name = ${name}`,
  );
  if (!stored) return undefined;
  // The generated code is CommonJS and requires Ajv's run-time helpers, so the browser passes in a `require`.
  const code = compileSchemaValidatorsCode(JSON.parse(stored.schema) as JsonObject);
  modules.set(name, `export default (require) => { const exports = {}; ${code}\nreturn exports; };`);
  return modules.get(name);
}
