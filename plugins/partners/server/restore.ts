import { map } from 'lodash-es';
import { queryRows, type RestoreHook, sql } from 'qiping/plugin';
import { ALL_EARLIER } from './tickets.ts';

/** A backup lacks the tickets that were used after it, and holds the keys that have been replaced or disabled since. */
export const endRestoredTickets: RestoreHook = {
  current: sql`select division_code, code, key_time, is_valid from partner`,
  async apply(db, current) {
    await sql`
      insert into spent_ticket (hash, time)
      select ${ALL_EARLIER}, date_trunc('second', clock_timestamp())
      where exists (select from partner where key_role is not null)
      on conflict (hash) do update set time = excluded.time`.execute(db);
    if (current === undefined) return undefined;
    const ended = sql`
      key is not null and not exists (
        select from json_to_recordset(${current}::json)
          as latest (division_code text, code text, key_time timestamptz, is_valid boolean)
        where (latest.division_code, latest.code) = (partner.division_code, partner.code)
          and latest.key_time is not distinct from partner.key_time and (latest.is_valid or not partner.is_valid))`;
    const codes = map(
      await queryRows<{ code: string }>(db, sql`select code from partner where ${ended}`),
      'code',
    );
    if (codes.length === 0) return undefined;
    await sql`update partner set key = null, key_time = null, key_role = null where ${ended}`.execute(db);
    return `These partners' keys were ended after the backup, and must be made again: ${codes.join(', ')}.`;
  },
};
