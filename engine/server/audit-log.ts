import { sql } from 'kysely';
import type { Values } from '../schema/json.ts';
import type { Context } from './platform.ts';

export interface LogEntry {
  action: string;
  entity?: string;
  rowId?: number;
  before?: Values;
  after?: Values;
}

/** Appends to the log, in the context's transaction if it has one. */
export async function log({ db, caller, now, address }: Context, entries: LogEntry[]): Promise<void> {
  await sql`
    insert into audit_log (time, login, user_name, address, action, entity, row_id, before, after)
    select ${now.toISOString()}::timestamptz, ${caller.login}, ${caller.name}, ${address}, entry.*
    from json_to_recordset(${JSON.stringify(entries)}::json)
      as entry(action text, entity text, "rowId" bigint, before json, after json)`.execute(db);
}
