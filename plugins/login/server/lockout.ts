/**
 * Counts failed sign-ins by login and by address. An unknown login is counted too, so that a lock does not reveal which
 * accounts exist.
 */
import { times } from 'lodash-es';
import pLimit, { type LimitFunction } from 'p-limit';
import {
  type Context,
  fingerprintOf,
  type Fragment,
  msg,
  PUBLIC,
  queryRows,
  replaceRecords,
  type Sql,
  sql,
} from 'qiping/plugin';
import { SignInError } from './sign-in-error.ts';
import { logSignIn } from './sign-in-log.ts';

const LOCK_MINUTES = 15;

/**
 * The failures allowed within the given minutes of the first. An address gets more, since a whole office may share one.
 */
const LIMITS = {
  address: { failures: 50, minutes: 15 },
  account: { failures: 5, minutes: 24 * 60 },
};

type SubjectType = keyof typeof LIMITS;

/** An account's failures add up in any letter case, so those of an unknown login must too. */
function subjectName({ address, caller }: Context, type: SubjectType): string {
  if (type === 'address') return address;
  return caller.kind === PUBLIC
    ? caller.login.replace(/[A-Z]+/g, (letters) => letters.toLowerCase())
    : caller.login;
}

function subjectOf(context: Context, type: SubjectType): Fragment {
  return sql`subject_type = ${type} and subject = ${subjectName(context, type)}`;
}

/**
 * The region whose administrator may unlock it: the account's, or the installation's for an address. Only a manager
 * unlocks a manager.
 */
function regionOf({ caller, catalog, runtime }: Context, type: SubjectType): string | undefined {
  if (type === 'address') return runtime.installation.region;
  return caller.kind === PUBLIC ? catalog.region.code : caller.region;
}

/** Counts a failure, unless the subject is locked already. */
async function recordFailure(context: Context, type: SubjectType): Promise<boolean> {
  const { failures, minutes } = LIMITS[type];
  const { db } = context;
  await sql`
    delete from qiping.lockout where last_time < now() - interval '30 days' or (${subjectOf(context, type)}
      and coalesce(locked_until, first_time + ${minutes}::integer * interval '1 minute') <= now())`.execute(
    db,
  );
  const recorded = await queryRows(
    db,
    sql`
    insert into qiping.lockout (subject_type, subject, division_code, failures, first_time, last_time)
    values (${type}, ${subjectName(context, type)}, ${regionOf(context, type)}, 1, now(), now())
    on conflict (subject_type, subject) do update set failures = lockout.failures + 1, last_time = now(),
      locked_until = case when lockout.failures + 1 >= ${failures} then now() + ${LOCK_MINUTES}::integer * interval '1 minute' end
    where lockout.locked_until is null returning id`,
  );
  return recorded.length > 0;
}

async function undoFailure(context: Context, type: SubjectType): Promise<void> {
  await sql`update qiping.lockout set failures = failures - 1, locked_until = null where ${subjectOf(context, type)}`.execute(
    context.db,
  );
  await sql`delete from qiping.lockout where ${subjectOf(context, type)} and failures <= 0`.execute(
    context.db,
  );
}

async function lockedOut(context: Context): Promise<SignInError> {
  await logSignIn(context, 'loginLocked');
  return new SignInError(
    msg('失败次数过多，已锁定 {minutes} 分钟；请稍后再试，或联系管理员解锁', { minutes: LOCK_MINUTES }),
    'locked',
  );
}

/** Attempts for one login are serialized within a process, so that concurrent correct ones do not add up to a lock. */
const QUEUES = times(4, () => pLimit(1));

/**
 * Runs one sign-in attempt. It is counted as a failure before it is verified, and the count is undone if it succeeds.
 * Concurrent attempts on several processes therefore get no more tries than sequential ones.
 */
export function limitAttempts<T>(
  context: Context,
  method: string,
  verify: () => Promise<T | undefined>,
): Promise<T | undefined> {
  const enqueue = QUEUES[fingerprintOf(subjectName(context, 'account')) % QUEUES.length] as LimitFunction;
  return enqueue(async () => {
    if (!(await recordFailure(context, 'address')) || !(await recordFailure(context, 'account')))
      throw await lockedOut(context);
    const outcome = await verify();
    if (outcome) for (const type of ['address', 'account'] as const) await undoFailure(context, type);
    else await logSignIn(context, 'loginFailed', method);
    return outcome;
  });
}

export async function assertNotLocked(context: Context): Promise<void> {
  const locks = await queryRows(
    context.db,
    sql`select from qiping.lockout where ${subjectOf(context, 'account')} and locked_until > now()`,
  );
  if (locks.length > 0) throw await lockedOut(context);
}

export async function clearFailures(db: Sql, login: string): Promise<void> {
  await replaceRecords(db, 'qiping.lockout', { subjectType: 'account', subject: login }, []);
}
