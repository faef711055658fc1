/** The last steps of every sign-in, however the user was authenticated. */
import { type Context, type RequestContext, runInTransaction, sql } from 'qiping/plugin';
import type { LoginReply } from '../protocol.ts';
import { type Account, actingAs, findAccount } from './accounts.ts';
import { type Challenge, findChallenge, issueChallenge, consumeChallenge } from './challenges.ts';
import { SignInError } from './sign-in-error.ts';
import { assertNotLocked, clearFailures } from './lockout.ts';
import { policyOf } from './policy.ts';
import { readProfile, warningsFor } from './profile.ts';
import {
  verifyCode,
  newEnrolment,
  readSecondFactor,
  SECOND_FACTOR,
  setSecondFactor,
} from './second-factor.ts';
import { openSession } from './sessions.ts';
import { logSignIn, type SignInEvent } from './sign-in-log.ts';

export function startSession(
  context: Context,
  account: Account,
  event: SignInEvent,
  method?: string,
  parentToken?: string,
): Promise<LoginReply> {
  return runInTransaction(context, async (transactionContext) => {
    const idleSeconds = policyOf(account.catalog).idleMinutes * 60;
    const accessToken = await openSession(transactionContext.db, account.id, 'browser', {
      idleSeconds,
      within: parentToken,
    });
    if (!parentToken) await clearFailures(transactionContext.db, account.login);
    await logSignIn(transactionContext, event, method);
    return {
      succeded: true,
      accessToken,
      errorMessage: null,
      warnings: warningsFor(transactionContext, account),
      ...(await readProfile(transactionContext, account)),
    };
  });
}

/**
 * Opens a session, unless a second factor is needed first. If one is required and missing, the user is asked to enrol.
 */
export async function completeSignIn(
  call: RequestContext,
  account: Account,
  method: string,
): Promise<LoginReply> {
  const context = actingAs(call, account);
  await assertNotLocked(context);
  if (!account.totpSecret && !policyOf(account.catalog).requireSecondFactor)
    return startSession(context, account, 'login', method);
  if (account.totpSecret) await readSecondFactor(context, account.totpSecret);
  const enrolment = account.totpSecret ? undefined : newEnrolment(account);
  const challenge = await issueChallenge(call.db, SECOND_FACTOR, {
    accountId: account.id,
    means: method,
    secret: enrolment && (await call.runtime.keyring.encrypt(enrolment.secret)),
  });
  throw new SignInError('请输入动态口令', 'secondFactor', { challenge, enrolment });
}

async function findChallengeAccount(
  { runtime }: RequestContext,
  challenge: Challenge | undefined,
): Promise<Account> {
  const account = challenge && (await findAccount(runtime, sql`id = ${challenge.accountId}`));
  if (!account) throw new SignInError('登录已失效，请重新登录');
  return account;
}

export async function signInWithSecondFactor(
  context: RequestContext,
  handle: string,
  code: string | undefined,
): Promise<LoginReply> {
  const challenge = await findChallenge(context.db, SECOND_FACTOR, handle);
  const account = await findChallengeAccount(context, challenge);
  const secret = account.totpSecret ?? challenge?.secret ?? null;
  await verifyCode(context, account, secret, code);
  await consumeChallenge(context.db, SECOND_FACTOR, handle);
  if (!account.totpSecret) await setSecondFactor(actingAs(context, account), account, secret);
  return startSession(
    actingAs(context, account),
    { ...account, totpSecret: secret },
    'login',
    challenge?.means ?? undefined,
  );
}

const LOGIN_HANDLE = 'vouched';

/** For a plugin that has authenticated a user: returns a one-time handle that the login call accepts as `unionId`. */
export function issueLoginHandle({ db }: Context, { id }: Account, method: string): Promise<string> {
  return issueChallenge(db, LOGIN_HANDLE, { accountId: id, means: method });
}

export async function signInWithHandle(context: RequestContext, handle: string): Promise<LoginReply> {
  const challenge = await consumeChallenge(context.db, LOGIN_HANDLE, handle);
  return completeSignIn(context, await findChallengeAccount(context, challenge), challenge?.means ?? '');
}
