import { type Context, stripUnstorable, writeAuditLog } from 'qiping/plugin';
import { type Account, actingAs } from './accounts.ts';

const EVENTS = {
  login: '登录',
  loginFailed: '登录失败',
  loginLocked: '锁定期间尝试登录',
  loginHeld: '须先修改密码',
  logout: '退出登录',
  enterAs: '以他人身份进入',
  token: '签发脚本令牌',
  changePassword: '修改密码',
  bindSecondFactor: '绑定动态口令',
  unbindSecondFactor: '解除动态口令',
};

/** Another plugin gives the code and the title of an event of its own. */
export type SignInEvent = keyof typeof EVENTS | { action: string; auditAction: string };

/** `note` gives the sign-in method, or the cause of a failure. */
export function logSignIn(context: Context, event: SignInEvent, note?: string): Promise<void> {
  const entry = typeof event === 'string' ? { action: event, auditAction: EVENTS[event] } : event;
  return writeAuditLog(context, [{ ...entry, category: 'signIn', pageTitle: note }]);
}

const MAX_NAME_LENGTH = 64;

/** Returns a context for logging an attempt to sign in with this login. An unknown login is logged as it was typed. */
export function asClaimedLogin<C extends Context>(
  context: C,
  login: string,
  account: Account | undefined,
): C {
  const name = stripUnstorable(login.slice(0, MAX_NAME_LENGTH));
  return account
    ? actingAs(context, account)
    : { ...context, caller: { ...context.caller, login: name, name: '' } };
}
