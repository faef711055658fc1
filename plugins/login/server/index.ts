import { mapValues } from 'lodash-es';
import { isObject } from '../../../engine/schema/json.ts';
import { menuOf } from '../../../engine/schema/view/site-view.ts';
import type { MenuNode } from '../../../engine/schema/view/views.ts';
import { log } from '../../../engine/server/audit-log.ts';
import { type Call, notAllowed } from '../../../engine/server/http/call.ts';
import { bearerTokenOf } from '../../../engine/server/http/gate.ts';
import type { ServerPlugin } from '../../../engine/server/plugin.ts';
import { Params } from '../../../engine/server/query/params.ts';
import { AUTH, type LoginReply, type MenuItem, type Profile } from '../protocol.ts';
import { accountByLogin, KINDS, profileOf } from './accounts.ts';
import { sendCaptcha, solvesCaptcha } from './captcha.ts';
import { isPasswordOf } from './passwords.ts';
import { authenticate, closeSession, openSession } from './sessions.ts';

async function signIn(call: Call): Promise<LoginReply | object> {
  const { platform, db, request, reply, t } = call;
  const fail = (text: string): object => {
    reply.status(400);
    return { succeded: false, errorMessage: t(text), code: 'loginFailed', Message: t(text) };
  };
  const given = new Params(isObject(request.body) ? request.body : {});
  const [login, password, verifyCode] = ['Code', 'password', 'verifyCode'].map((name) => given.one(name));
  if (!login) return fail('请输入用户名');
  if (!password) return fail('请输入登录密码');
  if (!verifyCode) return fail('请输入验证码');
  if (!(await solvesCaptcha(call, verifyCode))) return fail('验证码错误或已过期，请重新输入');

  const account = await accountByLogin(platform, login);
  const isRight = await isPasswordOf(db, account?.id, password);
  if (account)
    await log({ ...call, caller: account.caller }, [{ action: isRight ? 'login' : 'loginFailed' }]);
  if (!account || !isRight) return fail('用户名或密码错误，请重新登录');
  const accessToken = await openSession(db, account.id, 'browser');
  return { succeded: true, accessToken, errorMessage: null, ...(await profileOf(platform, account, t)) };
}

async function currentProfile(call: Call): Promise<Profile> {
  const account = await accountByLogin(call.platform, call.caller.login);
  if (!account) throw notAllowed(call);
  return profileOf(call.platform, account, call.t);
}

/** The menu as a flat list, parents first. A page's path is its name within its group. */
function menuItems(nodes: MenuNode[], parentCode = ''): MenuItem[] {
  return nodes.flatMap(({ name, title, children }, index) => {
    const menuCode = parentCode + String(index + 1).padStart(3, '0');
    return [{ menuName: `${name.split('/').at(-1)}/${title}`, menuCode }, ...menuItems(children, menuCode)];
  });
}

export const login: ServerPlugin = {
  callerKinds: mapValues(KINDS, ({ unit }, kind) =>
    kind === 'regulator' ? { isPrefix: true as const } : { unit },
  ),
  authenticate,
  routes: [
    { method: 'GET', path: `${AUTH}/GetVerifyCode`, access: 'public', handle: sendCaptcha },
    { method: 'POST', path: `${AUTH}/login`, access: 'public', handle: signIn },
    { method: 'GET', path: `${AUTH}/GetProfile`, access: 'signedIn', handle: currentProfile },
    {
      method: 'GET',
      path: `${AUTH}/GetUserPermission`,
      access: 'signedIn',
      handle: (call) => menuItems(menuOf(call)),
    },
    {
      method: 'POST',
      path: `${AUTH}/logout`,
      access: 'signedIn',
      handle: ({ db, request }) => closeSession(db, bearerTokenOf(request) ?? '').then(() => ({})),
    },
  ],
};
