/** Signing in with a password, and changing it. Both verify the current password first. */
import { find } from 'lodash-es';
import {
  type Catalog,
  isObject,
  MANAGER,
  msg,
  type RequestContext,
  type RequestParams,
  runInTransaction,
} from 'qiping/plugin';
import { validateConfirmation, validatePassword, isStrongEnough } from '../password-policy.ts';
import type { LoginReply } from '../protocol.ts';
import { type Account, findAccountByLogin, actingAs } from './accounts.ts';
import { completeSignIn } from './sign-in.ts';
import { verifyCaptcha } from './captcha.ts';
import { SignInError, wrongPassword } from './sign-in-error.ts';
import { clearFailures, limitAttempts } from './lockout.ts';
import { exceedsIssuer } from './password-issuer.ts';
import { type Credential, verifyPassword, passwordDigest, setPassword } from './passwords.ts';
import { policyOf } from './policy.ts';
import { verifyCode } from './second-factor.ts';
import { asClaimedLogin, logSignIn } from './sign-in-log.ts';

/** The account and its credential; undefined if either the login or the password is wrong. */
async function verifyCredentials(
  context: RequestContext,
  given: RequestParams,
  digest: string | undefined,
): Promise<{ account: Account; credential: Credential } | undefined> {
  const [login, verifyCode] = [given.one('Code'), given.one('verifyCode')];
  if (!login) throw new SignInError('请输入用户名');
  if (!digest) throw new SignInError('请输入登录密码');
  if (!verifyCode) throw new SignInError('请输入验证码');
  if (!(await verifyCaptcha(context, verifyCode))) throw new SignInError('验证码错误或已过期，请重新输入');
  const account = await findAccountByLogin(context.runtime, login);
  const credential = await limitAttempts(asClaimedLogin(context, login, account), '密码', () =>
    verifyPassword(context.db, account?.id, digest),
  );
  if (!account || !credential) return undefined;
  if (credential.isOneTime && (await exceedsIssuer(context, account.id)))
    throw new SignInError('账号的权限已超出发放此一次性密码的管理员，密码已失效。请联系上级管理员重置密码');
  return { account, credential };
}

/** Returns an error if the password must be changed before a session is opened. */
function passwordChangeRequired(
  { role, catalog }: Account,
  { isOneTime, strength, updateTime }: Credential,
  now: Date,
): SignInError | undefined {
  const { passwordDays: days, strictPassword } = policyOf(catalog);
  if (isOneTime)
    return new SignInError('首次登录或密码已重置，请先修改密码', 'passwordExpired', { strictPassword });
  if (!isStrongEnough(strength, strictPassword))
    return new SignInError('您的密码强度过低，请先修改密码', 'passwordWeak', { strictPassword });
  if (role.kind === MANAGER || now.getTime() - updateTime.getTime() <= days * 86_400_000) return undefined;
  return new SignInError(msg('您的密码已超过{days}天未修改，请先修改密码', { days }), 'passwordExpired', {
    strictPassword,
  });
}

export async function signInWithPassword(context: RequestContext, given: RequestParams): Promise<LoginReply> {
  const verified = await verifyCredentials(context, given, given.one('password'));
  if (!verified) throw wrongPassword();
  const changeRequired = passwordChangeRequired(verified.account, verified.credential, context.now);
  if (!changeRequired) return completeSignIn(context, verified.account, '密码');
  await logSignIn(actingAs(context, verified.account), 'loginHeld');
  throw changeRequired;
}

/** Parameters are trimmed, but a new password must be taken exactly as it was typed. */
function asTyped({ request: { body } }: RequestContext, name: string): string | undefined {
  const value = isObject(body) ? find(body, (_, key) => key.toLowerCase() === name.toLowerCase()) : undefined;
  return typeof value === 'string' ? value : undefined;
}

export async function changePassword(context: RequestContext, given: RequestParams): Promise<object> {
  const password = asTyped(context, 'newPassword') ?? asTyped(context, 'password') ?? '';
  const assertMeetsPolicy = (catalog: Catalog): void => {
    const { strictPassword } = policyOf(catalog);
    const problem =
      validatePassword(password, strictPassword) ??
      validateConfirmation(password, asTyped(context, 'confirmPassword') ?? '');
    if (problem) throw new SignInError(problem, 'invalid', { strictPassword });
  };
  // The account's own policy would reveal that the account exists, so the site's applies until the old password is
  // verified.
  assertMeetsPolicy(context.catalog);
  const old = given.one('oldPassword');
  const digest = old && (/^[\da-f]{64}$/i.test(old) ? old.toLowerCase() : passwordDigest(old));
  const { account, credential } = (await verifyCredentials(context, given, digest)) ?? {};
  if (!account) throw new SignInError('修改密码失败，请确认原密码是否输入正确');
  assertMeetsPolicy(account.catalog);
  if (passwordDigest(password) === digest) throw new SignInError('新密码不能与原密码相同', 'invalid');
  if (account.totpSecret) await verifyCode(context, account, account.totpSecret, given.one('secondFactor'));

  await runInTransaction(actingAs(context, account), async (transactionContext) => {
    await setPassword(transactionContext.db, account.id, password, { issuerLogin: credential?.issuerLogin });
    await clearFailures(transactionContext.db, account.login);
    await logSignIn(transactionContext, 'changePassword');
  });
  return { succeded: true, errorMessage: null };
}
