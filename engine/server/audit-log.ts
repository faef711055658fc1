import { sql } from 'kysely';
import type { Values } from '../schema/json.ts';
import type { Catalog } from '../schema/model.ts';
import { toStoredText } from '../schema/translations.ts';
import { withCommitChecks } from './before-commit.ts';
import type { Context } from './runtime.ts';

export const LOG_TABLE = 'qiping.audit_log';

/** One line of a change's description, in the form that a field of type tree displays. */
export interface Change {
  name: string;
  value: string;
}

export interface LogEntry {
  /** The machine-readable name, such as Group/Page/edit. */
  action: string;
  /** Defaults to `write`. */
  category?: 'write' | 'export' | 'reveal' | 'signIn';
  /** The page, the action and the row as people read them. They are stored because pages get renamed and removed. */
  pageTitle?: string;
  auditAction?: string;
  label?: string;
  changes?: Change[];
  entity?: string;
  rowId?: number;
  before?: Values;
  after?: Values;
}

/**
 * Removes NUL and unpaired surrogates. PostgreSQL rejects JSON that has them, so a user could otherwise keep an action
 * out of the log.
 */
function toStorableJson(value: unknown): string {
  return JSON.stringify(value).replace(/(\\\\)|\\u(?:0000|d[89a-f]..)/g, '$1');
}

function withStoredTexts(catalog: Catalog, entry: LogEntry): LogEntry {
  const { pageTitle, auditAction, changes } = entry;
  return {
    ...entry,
    pageTitle: pageTitle && toStoredText(catalog, pageTitle),
    auditAction: auditAction && toStoredText(catalog, auditAction),
    changes: changes?.map((change) => ({ ...change, name: toStoredText(catalog, change.name) })),
  };
}

/** Appends to the audit log, in the context's transaction if it has one. A trigger rejects updates and deletes. */
export async function writeAuditLog(
  { db, caller, catalog, now, address }: Context,
  entries: LogEntry[],
): Promise<void> {
  const json = toStorableJson(entries.map((entry) => withStoredTexts(catalog, entry)));
  await sql`
    insert into ${sql.table(LOG_TABLE)} (time, login, user_name, operator, division_code, address,
      action, category, place, deed, label, changes, entity, row_id, before, after)
    select ${now.toISOString()}::timestamptz, ${caller.login}, ${caller.name}, ${caller.operator?.login}, ${catalog.region.code}, ${address},
      action, coalesce(category, 'write'), "pageTitle", coalesce("auditAction", action), label, changes, entity, "rowId", before, after
    from json_to_recordset(${json}::json) as entry(action text, category text, "pageTitle" text, "auditAction" text,
      label text, changes json, entity text, "rowId" bigint, before json, after json)`.execute(db);
}

/** Runs `work` in one transaction with its log entries and its idempotency key. An open transaction is reused. */
export function runInTransaction<C extends Context, T>(
  context: C,
  work: (context: C) => Promise<T>,
): Promise<T> {
  if (context.db.isTransaction) return withCommitChecks(context.db, () => work(context));
  return context.db.transaction().execute(async (db) => {
    await context.idempotency?.lock(db);
    return withCommitChecks(db, () => work({ ...context, db }));
  });
}
