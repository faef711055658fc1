/** Signing in with a password, and changing it. Both start with the same proof. */
import { find } from 'lodash-es';
import { MANAGER } from '../../../engine/schema/caller.ts';
import { isObject } from '../../../engine/schema/json.ts';
import type { Catalog } from '../../../engine/schema/model.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import { atomically } from '../../../engine/server/audit-log.ts';
import type { Call } from '../../../engine/server/http/call.ts';
import type { Params } from '../../../engine/server/query/params.ts';
import { faultInConfirmation, faultInPassword, isStrongEnough } from '../password-policy.ts';
import type { LoginReply } from '../protocol.ts';
import { type Account, accountByLogin, actingAs } from './accounts.ts';
import { admit } from './admit.ts';
import { solvesCaptcha } from './captcha.ts';
import { Denial, wrongPassword } from './denial.ts';
import { forgetFailures, guess } from './lockout.ts';
import { exceedsIssuer } from './password-issuer.ts';
import { type Credential, credentialWith, passwordDigest, setPassword } from './passwords.ts';
import { policyOf } from './policy.ts';
import { expectCode } from './second-factor.ts';
import { claiming, logSignIn } from './sign-in-log.ts';

/** The account and its credential; undefined if either the login or the password is wrong. */
async function prove(
  call: Call,
  given: Params,
  digest: string | undefined,
): Promise<{ account: Account; credential: Credential } | undefined> {
  const [login, verifyCode] = [given.one('Code'), given.one('verifyCode')];
  if (!login) throw new Denial('请输入用户名');
  if (!digest) throw new Denial('请输入登录密码');
  if (!verifyCode) throw new Denial('请输入验证码');
  if (!(await solvesCaptcha(call, verifyCode))) throw new Denial('验证码错误或已过期，请重新输入');
  const account = await accountByLogin(call.platform, login);
  const credential = await guess(claiming(call, login, account), '密码', () =>
    credentialWith(call.db, account?.id, digest),
  );
  if (!account || !credential) return undefined;
  if (credential.isOneTime && (await exceedsIssuer(call, account.id)))
    throw new Denial('账号的权限已超出发放此一次性密码的管理员，密码已失效。请联系上级管理员重置密码');
  return { account, credential };
}

/** Why the password must be changed before it opens a session. */
function holdOn(
  { role, catalog }: Account,
  { isOneTime, strength, updateTime }: Credential,
  now: Date,
): Denial | undefined {
  const { passwordDays: days, strictPassword } = policyOf(catalog);
  if (isOneTime)
    return new Denial('首次登录或密码已重置，请先修改密码', 'passwordExpired', { strictPassword });
  if (!isStrongEnough(strength, strictPassword))
    return new Denial('您的密码强度过低，请先修改密码', 'passwordWeak', { strictPassword });
  if (role.kind === MANAGER || now.getTime() - updateTime.getTime() <= days * 86_400_000) return undefined;
  return new Denial(phrase('您的密码已超过{days}天未修改，请先修改密码', { days }), 'passwordExpired', {
    strictPassword,
  });
}

export async function admitWithPassword(call: Call, given: Params): Promise<LoginReply> {
  const proved = await prove(call, given, given.one('password'));
  if (!proved) throw wrongPassword();
  const hold = holdOn(proved.account, proved.credential, call.now);
  if (!hold) return admit(call, proved.account, '密码');
  await logSignIn(actingAs(call, proved.account), 'loginHeld');
  throw hold;
}

/** A new password is taken exactly as it was typed, where parameters are trimmed. */
function asTyped({ request: { body } }: Call, name: string): string | undefined {
  const value = isObject(body) ? find(body, (_, key) => key.toLowerCase() === name.toLowerCase()) : undefined;
  return typeof value === 'string' ? value : undefined;
}

export async function changePassword(call: Call, given: Params): Promise<object> {
  const password = asTyped(call, 'newPassword') ?? asTyped(call, 'password') ?? '';
  const expectFit = (catalog: Catalog): void => {
    const { strictPassword } = policyOf(catalog);
    const fault =
      faultInPassword(password, strictPassword) ??
      faultInConfirmation(password, asTyped(call, 'confirmPassword') ?? '');
    if (fault) throw new Denial(fault, 'invalid', { strictPassword });
  };
  // The account's own policy would give the account away, so until the old password is proved the site's applies.
  expectFit(call.catalog);
  const old = given.one('oldPassword');
  const digest = old && (/^[\da-f]{64}$/i.test(old) ? old.toLowerCase() : passwordDigest(old));
  const { account, credential } = (await prove(call, given, digest)) ?? {};
  if (!account) throw new Denial('修改密码失败，请确认原密码是否输入正确');
  expectFit(account.catalog);
  if (passwordDigest(password) === digest) throw new Denial('新密码不能与原密码相同', 'invalid');
  if (account.totpSecret) await expectCode(call, account, account.totpSecret, given.one('secondFactor'));

  await atomically(actingAs(call, account), async (writing) => {
    await setPassword(writing.db, account.id, password, { issuerLogin: credential?.issuerLogin });
    await forgetFailures(writing.db, account.login);
    await logSignIn(writing, 'changePassword');
  });
  return { succeded: true, errorMessage: null };
}
