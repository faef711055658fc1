import {
  bearerTokenOf,
  paramsWithBody,
  type Plugin,
  type RequestContext,
  type RequestParams,
  runInTransaction,
} from 'qiping/plugin';
import { AUTH, type KeyInfo, type LoginReply } from '../protocol.ts';
import { accountRule, oneTimePassword, resetPromotedPassword, signOutDisabled } from './account-rule.ts';
import { currentAccount } from './accounts.ts';
import { signInWithHandle, signInWithSecondFactor } from './sign-in.ts';
import { sendCaptcha } from './captcha.ts';
import { withSignInErrors } from './sign-in-error.ts';
import { signInWithPassword, changePassword } from './password-login.ts';
import { policyOf } from './policy.ts';
import { menuItemsOf, readProfile } from './profile.ts';
import { endRestoredSessions, keepAccountsDisabled, keepLaterPasswords } from './restore.ts';
import { secondFactorRoutes } from './second-factor.ts';
import { authenticate, closeSession } from './sessions.ts';
import { logSignIn } from './sign-in-log.ts';
import { impersonate, isManager, searchUsers } from './impersonation.ts';

const isImpersonation = (context: RequestContext): boolean => paramsWithBody(context).flag('isSystemManeger');

/** The specification has one call for all ways to sign in, and its parameters select the way. */
function signIn(context: RequestContext, given: RequestParams): Promise<LoginReply> {
  const [challenge, unionId] = [given.one('challenge'), given.one('unionId')];
  if (isImpersonation(context)) return impersonate(context, given.required('code'));
  if (challenge) return signInWithSecondFactor(context, challenge, given.one('secondFactor'));
  return unionId ? signInWithHandle(context, unionId) : signInWithPassword(context, given);
}

function signOut(context: RequestContext): Promise<object> {
  return runInTransaction(context, async (transactionContext) => {
    await closeSession(transactionContext.db, bearerTokenOf(context.request) ?? '');
    await logSignIn(transactionContext, 'logout');
    return {};
  });
}

function keyInfo({ catalog }: RequestContext): KeyInfo {
  return { passwordDigest: 'sha256(sha256(password))', strictPassword: policyOf(catalog).strictPassword };
}

export default {
  name: 'login',
  authenticate,
  restoreHooks: [endRestoredSessions, keepAccountsDisabled, keepLaterPasswords],
  secretColumns: [{ table: 'qiping.challenge', column: 'secret' }],
  saveRules: { account: accountRule },
  effects: { oneTimePassword, resetPromotedPassword, signOutDisabled },
  routes: [
    { method: 'GET', path: `${AUTH}/GetVerifyCode`, access: 'public', handle: sendCaptcha },
    { method: 'GET', path: `${AUTH}/GetKeyInfo`, access: 'either', handle: keyInfo },
    {
      method: 'POST',
      path: `${AUTH}/login`,
      access: (context) => (isImpersonation(context) ? 'signedIn' : 'public'),
      idempotency: 'ignored',
      handle: withSignInErrors(signIn),
    },
    {
      method: 'POST',
      path: `${AUTH}/UpdateUserPassword`,
      idempotency: 'inTransaction',
      access: 'public',
      handle: withSignInErrors(changePassword),
    },
    {
      method: 'POST',
      path: `${AUTH}/logout`,
      idempotency: 'inTransaction',
      access: 'signedIn',
      handle: signOut,
    },
    {
      method: 'GET',
      path: `${AUTH}/GetProfile`,
      access: 'signedIn',
      handle: async (context) => readProfile(context, await currentAccount(context)),
    },
    { method: 'GET', path: `${AUTH}/GetUserPermission`, access: 'signedIn', handle: menuItemsOf },
    {
      method: 'GET',
      path: `${AUTH}/SuperAdminSelectUser`,
      access: 'signedIn',
      permits: isManager,
      handle: searchUsers,
    },
    ...secondFactorRoutes,
  ],
} satisfies Plugin;

// For the plugins that require this one.
export {
  type Account,
  actingAs,
  currentAccount,
  findAccount,
  findAccountByLogin,
  isNotImpersonated,
} from './accounts.ts';
export { consumeChallenge, issueChallenge } from './challenges.ts';
export { policyOf } from './policy.ts';
export { readProfile } from './profile.ts';
export { exchangeSession } from './sessions.ts';
export { sha256 } from './sha256.ts';
export { SignInError, withSignInErrors, wrongPassword } from './sign-in-error.ts';
export { signInHooks } from './sign-in-hooks.ts';
export { asClaimedLogin, logSignIn } from './sign-in-log.ts';
export { completeSignIn, issueLoginHandle } from './sign-in.ts';
