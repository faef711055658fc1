import { randomBytes } from 'node:crypto';
import { sql } from 'kysely';
import { phrase } from '../../../engine/schema/phrase.ts';
import { rowsOf, type Sql } from '../../../engine/server/database/database.ts';
import type { Authenticate } from '../../../engine/server/plugin.ts';
import { Refusal } from '../../../engine/server/refusal.ts';
import { findAccount } from './accounts.ts';
import { sha256 } from './passwords.ts';

/** How long a token lives after its last use. */
const IDLE_SECONDS = { browser: 2 * 3600, script: 90 * 86_400 };
/** Use is recorded no more often than this, so that reading does not mean writing. */
const TOUCH_SECONDS = 60;

/** Only the token's hash is stored, so that a copy of the database signs nobody in. */
export async function openSession(
  db: Sql,
  accountId: number,
  holder: keyof typeof IDLE_SECONDS,
): Promise<string> {
  const token = randomBytes(32).toString('hex');
  await sql`
    with expired as (delete from session where use_time + idle_seconds * interval '1 second' < now() - interval '7 days')
    insert into session (token_hash, account_id, idle_seconds) values (${sha256(token)}, ${accountId}, ${IDLE_SECONDS[holder]})`.execute(
    db,
  );
  return token;
}

export async function closeSession(db: Sql, token: string): Promise<void> {
  await sql`delete from session where token_hash = ${sha256(token)}`.execute(db);
}

export const authenticate: Authenticate = async (token, platform) => {
  const db = platform.database.sql;
  const tokenHash = sha256(token);
  // Most calls follow closely on another, and then one query is enough.
  const fresh = sql`select account_id from session where token_hash = ${tokenHash} and use_time > now() - ${TOUCH_SECONDS}::integer * interval '1 second'`;
  const busy = await findAccount(platform, sql`id = (${fresh})`);
  if (busy) return busy.caller;

  const [session] = await rowsOf<{ accountId: number; idle: number; allowed: number }>(
    db,
    sql`
    select account_id as "accountId", extract(epoch from now() - use_time) as idle, idle_seconds as allowed
    from session where token_hash = ${tokenHash}`,
  );
  if (!session) return undefined;
  if (session.idle > session.allowed) {
    throw new Refusal(
      'unauthorized',
      phrase('您已经超过{hours}小时未操作，请重新登录！', { hours: session.allowed / 3600 }),
    );
  }

  await sql`update session set use_time = now() where token_hash = ${tokenHash}`.execute(db);
  return (await findAccount(platform, sql`id = ${session.accountId}`))?.caller;
};
