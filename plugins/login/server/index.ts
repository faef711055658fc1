import { mapValues, pick } from 'lodash-es';
import type { Values } from '../../../engine/schema/json.ts';
import { atomically } from '../../../engine/server/audit-log.ts';
import { selectRecords } from '../../../engine/server/database/records.ts';
import { type Call, paramsWithBody } from '../../../engine/server/http/call.ts';
import { bearerTokenOf } from '../../../engine/server/http/gate.ts';
import type { ServerPlugin } from '../../../engine/server/plugin.ts';
import { listedRow, listsRowsOf } from '../../../engine/server/query/listed-row.ts';
import type { Params } from '../../../engine/server/query/params.ts';
import { AUTH, type KeyInfo, type LoginReply } from '../protocol.ts';
import { accountRule, oneTimePassword, resetPromotedPassword, signOutDisabled } from './account-rule.ts';
import { currentAccount, KINDS } from './accounts.ts';
import { admitVouched, admitWithSecondFactor } from './admit.ts';
import { sendCaptcha } from './captcha.ts';
import { denying } from './denial.ts';
import { admitWithPassword, changePassword } from './password-login.ts';
import { policyOf } from './policy.ts';
import { menuItemsOf, profileOf } from './profile.ts';
import { endRestoredSessions, keepAccountsClosed, keepLaterPasswords } from './restore.ts';
import { secondClientLogin } from './second-client.ts';
import { secondFactorRoutes } from './second-factor.ts';
import { authenticate, closeSession } from './sessions.ts';
import { logSignIn } from './sign-in-log.ts';
import { enterAs, isManager, selectUsers } from './superuser.ts';

const entersAsAnother = (call: Call): boolean => paramsWithBody(call).flag('isSystemManeger');

/** The specification has one call for every way in; what it is given says which. */
function signIn(call: Call, given: Params): Promise<LoginReply> {
  const [challenge, unionId] = [given.one('challenge'), given.one('unionId')];
  if (entersAsAnother(call)) return enterAs(call, given.required('code'));
  if (challenge) return admitWithSecondFactor(call, challenge, given.one('secondFactor'));
  return unionId ? admitVouched(call, unionId) : admitWithPassword(call, given);
}

function signOut(call: Call): Promise<object> {
  return atomically(call, async (writing) => {
    await closeSession(writing.db, bearerTokenOf(call.request) ?? '');
    await logSignIn(writing, 'logout');
    return {};
  });
}

function keyInfo({ catalog }: Call): KeyInfo {
  return { passwordDigest: 'sha256(sha256(password))', strictPassword: policyOf(catalog).strictPassword };
}

async function userRegulator(call: Call): Promise<object> {
  const { divisionCode } = await listedRow(call, 'account', call.params.requiredId('Id'), ['divisionCode']);
  const [regulator] = await selectRecords<Values>(call.db, 'regulator', { divisionCode });
  return pick(regulator, 'id', 'regulatorName', 'divisionCode', 'level');
}

export const login: ServerPlugin = {
  callerKinds: mapValues(KINDS, ({ unit }, kind) =>
    kind === 'regulator' ? { isPrefix: true as const } : { unit },
  ),
  authenticate,
  restoreHooks: [endRestoredSessions, keepAccountsClosed, keepLaterPasswords],
  secretColumns: [{ table: 'challenge', column: 'secret' }],
  saveRules: { account: accountRule },
  effects: { oneTimePassword, resetPromotedPassword, signOutDisabled },
  routes: [
    { method: 'GET', path: `${AUTH}/GetVerifyCode`, access: 'public', handle: sendCaptcha },
    { method: 'GET', path: `${AUTH}/GetKeyInfo`, access: 'either', handle: keyInfo },
    {
      method: 'POST',
      path: `${AUTH}/login`,
      access: (call) => (entersAsAnother(call) ? 'signedIn' : 'public'),
      idempotency: 'ignored',
      handle: denying(signIn),
    },
    { method: 'POST', path: `${AUTH}/UpdateUserPassword`, access: 'public', handle: denying(changePassword) },
    { method: 'POST', path: `${AUTH}/logout`, access: 'signedIn', handle: signOut },
    {
      method: 'GET',
      path: `${AUTH}/GetProfile`,
      access: 'signedIn',
      handle: async (call) => profileOf(call, await currentAccount(call)),
    },
    { method: 'GET', path: `${AUTH}/GetUserPermission`, access: 'signedIn', handle: menuItemsOf },
    {
      method: 'GET',
      path: `${AUTH}/SuperAdminSelectUser`,
      access: 'signedIn',
      permits: isManager,
      handle: selectUsers,
    },
    {
      method: 'GET',
      path: `${AUTH}/GetUserRegulator`,
      access: 'signedIn',
      permits: (context) => listsRowsOf(context, 'account'),
      handle: userRegulator,
    },
    ...secondFactorRoutes,
    secondClientLogin,
  ],
};
