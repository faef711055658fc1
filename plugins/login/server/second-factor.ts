/** Six-digit codes from an authenticator app (TOTP, RFC 6238). */

import { Secret, TOTP } from 'otpauth';
import {
  type Context,
  normalizeName,
  queryRows,
  type RequestContext,
  type RequestParams,
  type Route,
  runInTransaction,
  sql,
} from 'qiping/plugin';
import { AUTH, type Enrolment } from '../protocol.ts';
import { type Account, actingAs, currentAccount, isNotImpersonated } from './accounts.ts';
import { findChallenge, issueChallenge, consumeChallenge } from './challenges.ts';
import { SignInError, withSignInErrors } from './sign-in-error.ts';
import { limitAttempts } from './lockout.ts';
import { policyOf } from './policy.ts';
import { sha256 } from './sha256.ts';
import { logSignIn } from './sign-in-log.ts';

export const SECOND_FACTOR = 'secondFactor';
const ENROLLING = 'enrolling';

export function newEnrolment({ login, catalog }: Account): Enrolment {
  const secret = new Secret({ size: 20 });
  return {
    secret: secret.base32,
    uri: new TOTP({ issuer: catalog.region.title, label: login, secret }).toString(),
  };
}

/** Accepts the code of this 30-second step or a neighbouring one, if it is later than every code used before. */
async function consumeCode({ db, now }: Context, secret: string, code: string): Promise<boolean> {
  const totp = new TOTP({ secret });
  const timestamp = now.getTime();
  const drift = totp.validate({ token: normalizeName(code), timestamp, window: 1 });
  if (drift === null) return false;
  const consumed = await queryRows(
    db,
    sql`
    insert into qiping.totp_use (secret_hash, step) values (${sha256(secret)}, ${totp.counter({ timestamp }) + drift})
    on conflict (secret_hash) do update set step = excluded.step where totp_use.step < excluded.step returning step`,
  );
  return consumed.length > 0;
}

/** A second factor whose encryption key is lost still blocks the sign-in, since no code can be verified. */
export async function readSecondFactor(context: Context, encrypted: string): Promise<string> {
  const secret = context.runtime.keyring.decrypt(encrypted);
  if (secret) return secret;
  await logSignIn(context, 'loginFailed', '服务器缺少密钥，无法读取动态口令');
  throw new SignInError('服务器无法读取您的动态口令，请联系管理员解除后重新绑定');
}

export async function verifyCode(
  context: Context,
  account: Account,
  encrypted: string | null,
  code: string | undefined,
): Promise<void> {
  const secret = encrypted && (await readSecondFactor(actingAs(context, account), encrypted));
  if (!code) throw new SignInError('请输入动态口令', 'secondFactor');
  const isRight = await limitAttempts(
    actingAs(context, account),
    '动态口令',
    async () => secret !== null && consumeCode(context, secret, code),
  );
  if (!isRight) throw new SignInError('动态口令错误或已用过，请输入最新的口令', 'secondFactor');
}

export function setSecondFactor(context: Context, { id }: Account, encrypted: string | null): Promise<void> {
  return runInTransaction(context, async (transactionContext) => {
    await sql`update qiping.account set totp_secret = ${encrypted}, version = version + 1 where id = ${id}`.execute(
      transactionContext.db,
    );

    await logSignIn(transactionContext, encrypted ? 'bindSecondFactor' : 'unbindSecondFactor');
  });
}

async function begin(context: RequestContext): Promise<object> {
  const account = await currentAccount(context);
  if (account.totpSecret) throw new SignInError('已绑定动态口令，请先解除');
  const enrolment = newEnrolment(account);
  const secret = await context.runtime.keyring.encrypt(enrolment.secret);
  return {
    enrolment,
    challenge: await issueChallenge(context.db, ENROLLING, { accountId: account.id, secret }),
  };
}

async function confirm(context: RequestContext, given: RequestParams): Promise<object> {
  const [account, handle] = [await currentAccount(context), given.required('challenge')];
  const challenge = await findChallenge(context.db, ENROLLING, handle);
  if (challenge?.accountId !== account.id || account.totpSecret)
    throw new SignInError('操作已超时，请重新开始');
  await verifyCode(context, account, challenge.secret, given.one('secondFactor'));
  await consumeChallenge(context.db, ENROLLING, handle);
  await setSecondFactor(context, account, challenge.secret);
  return { succeded: true };
}

async function end(context: RequestContext, given: RequestParams): Promise<object> {
  const account = await currentAccount(context);
  if (policyOf(account.catalog).requireSecondFactor)
    throw new SignInError('系统要求使用动态口令；更换手机请联系管理员重置');
  await verifyCode(context, account, account.totpSecret, given.one('secondFactor'));
  await setSecondFactor(context, account, null);
  return { succeded: true };
}

export const secondFactorRoutes = Object.entries({
  BeginSecondFactor: begin,
  ConfirmSecondFactor: confirm,
  EndSecondFactor: end,
}).map(([name, handle]): Route => ({
  method: 'POST',
  path: `${AUTH}/${name}`,
  access: 'signedIn',
  permits: isNotImpersonated,
  // Starting an enrolment changes no account, and its reply contains the secret itself.
  idempotency: handle === begin ? 'ignored' : 'inTransaction',
  handle: withSignInErrors(handle),
}));
