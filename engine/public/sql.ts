/**
 * SQL, for hot paths and for tables that are no entity's. No scope, validation, hook or log applies here.
 *
 * @example
 * const rows = await queryRows<{ total: number }>(context.db, sql`select sum(days) as total from loan`);
 */

// Statements. `sql` is the template tag of Kysely.
export { sql } from 'kysely';
export {
  type Sql,
  type Fragment,
  queryReadOnly,
  queryRows,
  queryPrepared,
} from '../server/database/database.ts';
export { columnOf } from '../server/database/tables.ts';
export { decode as decodeValue } from '../server/query/read.ts';

// An entity's table.
export { selectRowsSql } from '../server/query/find-rows.ts';
export { queryEntityRows, newRowValues, insertUnchecked, updateUnchecked } from '../server/write/bulk.ts';

// Any small table, with columns named in camel case.
export { selectRecords, replaceRecords } from '../server/records.ts';

// Waiting for other writes.
export { acquireAdvisoryLock } from '../server/database/database.ts';
export { acquireSlot } from '../server/database/pool-quotas.ts';
