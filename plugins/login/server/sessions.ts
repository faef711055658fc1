import { randomBytes } from 'node:crypto';
import { pick } from 'lodash-es';
import {
  type Authenticate,
  catalogFor,
  isReadOnly,
  MANAGER,
  msg,
  queryRows,
  RequestError,
  type Sql,
  sql,
} from 'qiping/plugin';
import { accountRowSql, toAccount, type AccountRow } from './accounts.ts';
import { sha256 } from './sha256.ts';
import { signInHooks } from './sign-in-hooks.ts';

/** How long a token lives after its last use, unless the region says otherwise. */
export const IDLE_SECONDS = { browser: 2 * 3600, script: 90 * 86_400 };

/** A session's last use is recorded at most this often, so that most reads cause no write. */
const TOUCH_SECONDS = 60;

/**
 * Only the token's hash is stored, so that a copy of the database signs nobody in. A session with a `parentToken` ends
 * when that manager's session does.
 */
export async function openSession(
  db: Sql,
  accountId: number,
  holder: keyof typeof IDLE_SECONDS,
  { idleSeconds = IDLE_SECONDS[holder], within: parentToken }: { idleSeconds?: number; within?: string } = {},
): Promise<string> {
  const token = randomBytes(32).toString('hex');
  await sql`
    with expired as (delete from qiping.session where use_time + idle_seconds * interval '1 second' < now() - interval '7 days')
    insert into qiping.session (token_hash, account_id, idle_seconds, parent_hash)
    values (${sha256(token)}, ${accountId}, ${idleSeconds}, ${parentToken && sha256(parentToken)})`.execute(
    db,
  );
  return token;
}

/** A second token for the holder of this one, which ends when this one is signed out. */
export async function exchangeSession(db: Sql, currentToken: string, idleSeconds: number): Promise<string> {
  const token = randomBytes(32).toString('hex');
  await sql`
    insert into qiping.session (token_hash, account_id, idle_seconds, parent_hash, origin_hash)
    select ${sha256(token)}, account_id, ${idleSeconds}, parent_hash, coalesce(origin_hash, token_hash)
    from qiping.session where token_hash = ${sha256(currentToken)}`.execute(db);
  return token;
}

export async function closeSession(db: Sql, token: string): Promise<void> {
  await sql`delete from qiping.session where token_hash = ${sha256(token)}`.execute(db);
}

/** Scripts' tokens end too, and so do sign-ins that are half done. */
export async function closeSessionsOf(db: Sql, accountId: number): Promise<void> {
  await sql`
    with pending as (delete from qiping.challenge where account_id = ${accountId})
    delete from qiping.session where account_id = ${accountId}`.execute(db);
}

interface SessionRow extends AccountRow {
  idle: number;
  allowed: number;
  idleSeconds: number;
  isImpersonated: boolean;
  operator: { login: string; name: string; role: string } | null;
}

function idleTooLong(seconds: number): RequestError {
  return new RequestError(
    'unauthorized',
    seconds % 3600 === 0
      ? msg('您已经超过{hours}小时未操作，请重新登录！', { hours: seconds / 3600 })
      : msg('您已经超过{minutes}分钟未操作，请重新登录！', { minutes: seconds / 60 }),
  );
}

/** One statement finds the session, records its use, and reads the account and the configuration's revision. */
export const authenticate: Authenticate = async (token, runtime, { isPolling, path }) => {
  const db = runtime.database.sql;
  const limits = signInHooks.list({ runtime }).flatMap((hooks) => hooks.maxIdleSeconds?.(path ?? '') ?? []);
  const maxIdleSeconds = Math.min(IDLE_SECONDS.script, ...limits);
  const [row] = await queryRows<SessionRow>(
    db,
    sql`
    with found as (
      select *, extract(epoch from now() - use_time) as idle,
        case when idle_seconds < ${sql.lit(IDLE_SECONDS.script)} then least(idle_seconds, ${maxIdleSeconds}) else idle_seconds end as allowed, (
        select json_build_object('login', login_code, 'name', user_name, 'role', role)
        from qiping.session parent join qiping.account on id = parent.account_id
        where parent.token_hash = own.parent_hash and is_valid
          and extract(epoch from now() - parent.use_time) <= parent.idle_seconds
      ) as operator
      from qiping.session own where token_hash = ${sha256(token)}
    ), touched as (
      update qiping.session set use_time = now() from found
      where session.token_hash in (found.token_hash, found.parent_hash) and ${!isPolling}::boolean
        and idle between ${sql.lit(TOUCH_SECONDS)} and allowed and (found.parent_hash is null or operator is not null)
    )
    select ${accountRowSql(runtime)}, idle, allowed, idle_seconds as "idleSeconds", parent_hash is not null as "isImpersonated", operator
    from found join qiping.account on id = account_id where is_valid`,
  );
  const account = row && (await toAccount(runtime, row));
  if (!account) return undefined;

  const { role, catalog } = account;
  const timesOut = row.isImpersonated || !role.staysSignedIn || !isReadOnly(catalog, role);
  const idle = !isPolling && row.idle >= TOUCH_SECONDS ? 0 : row.idle;
  const caller = {
    ...account.caller,
    ...(timesOut && { sessionSeconds: Math.floor(row.idleSeconds - idle) }),
  };
  if (row.idle > row.allowed) {
    if (timesOut) throw idleTooLong(row.allowed);
    // A wall display only polls. This keeps its session from being deleted as expired.
    await sql`update qiping.session set use_time = now() where token_hash = ${sha256(token)}`.execute(db);
  }
  if (!row.isImpersonated) return caller;
  const { operator } = row;
  const isManager = operator && catalogFor(runtime).roles.get(operator.role)?.kind === MANAGER;
  return isManager ? { ...caller, operator: pick(operator, 'login', 'name') } : undefined;
};
