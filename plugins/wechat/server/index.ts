import {
  acquireAdvisoryLock,
  domainOf,
  type EntityHooks,
  type EntityRow,
  findStoredRows,
  type Host,
  notAllowed,
  type Plugin,
  PUBLIC,
  type RequestContext,
  type RequestParams,
  runInTransaction,
  sql,
  withoutScope,
} from 'qiping/plugin';
import { AUTH } from '../../login/index.ts';
import {
  asClaimedLogin,
  consumeChallenge,
  currentAccount,
  findAccount,
  isNotImpersonated,
  issueChallenge,
  issueLoginHandle,
  logSignIn,
  SignInError,
  withSignInErrors,
} from '../../login/server/index.ts';
import { CALLBACK_PATH, type Purpose, type WechatStatus } from '../protocol.ts';
import { keepUnbound, wechatSignIn } from './bindings.ts';
import { authorizeAddress, fetchUserIds, type WechatApp, WechatError } from './oauth.ts';

/** Ties a state to the browser that asked for it, so that nobody can finish their flow in somebody else's. */
/** The key that schemas/china/module.json adds to region.json. */
interface WechatRegion {
  wechat?: { authorizeUrl?: string; tokenUrl?: string };
}

const COOKIE = 'wechat';

const BIND = { action: 'bindWechat', auditAction: '绑定微信' };
const BIND_FAILED = { action: 'bindWechatFailed', auditAction: '绑定微信失败' };
const UNBIND = { action: 'unbindWechat', auditAction: '解绑微信' };

type WechatHost = Pick<EntityRow<'host'>, 'wechatAppId' | 'wechatSecret'>;

function appOf({ runtime, request, catalog }: RequestContext): WechatApp | undefined {
  const host = runtime.configuration.findHost<Host & WechatHost>(domainOf(request));
  const { authorizeUrl, tokenUrl } = (catalog.region as WechatRegion).wechat ?? {};
  const secret = runtime.keyring.decrypt(host?.wechatSecret);
  if (!host?.wechatAppId || !secret || !authorizeUrl || !tokenUrl) return undefined;
  return { appId: host.wechatAppId, secret, authorizeUrl, tokenUrl };
}

const hostHooks: EntityHooks<WechatHost> = {
  beforeSave({ row, reject }) {
    if (!row.wechatAppId !== !row.wechatSecret)
      reject(row.wechatAppId ? 'wechatSecret' : 'wechatAppId', 'AppID 和 AppSecret 要一起填写');
  },
};

function requireApp(context: RequestContext): WechatApp {
  const app = appOf(context);
  if (!app) throw new SignInError('本站点未开通微信登录');
  return app;
}

async function readStatus(context: RequestContext): Promise<WechatStatus> {
  const id = context.caller.kind === PUBLIC ? undefined : (await currentAccount(context)).id;
  const [account] = id
    ? await findStoredRows(withoutScope(context, "the account is the caller's own"), 'account', 'id', [id])
    : [];
  const isBound = Boolean(account?.wechatId);
  return { isOffered: appOf(context) !== undefined, isBound };
}

/** The public starts a login, and a signed-in user a binding. */
async function start(context: RequestContext): Promise<object> {
  const { db, request, reply, caller } = context;
  const app = requireApp(context);
  const account = caller.kind === PUBLIC ? undefined : await currentAccount(context);
  const purpose: Purpose = account ? 'bind' : 'login';
  const state = purpose + (await issueChallenge(db, `wechat ${purpose}`, { accountId: account?.id }));
  reply.setCookie(COOKIE, state, { path: AUTH, httpOnly: true, sameSite: 'strict' });
  return { url: authorizeAddress(app, `${request.protocol}://${request.host}${CALLBACK_PATH}`, state) };
}

async function finish(
  call: RequestContext,
  given: RequestParams,
  purpose: Purpose,
  accountId: number | null,
): Promise<string[]> {
  const [state = '', code] = [given.one('state'), given.one('code')];
  const isOurs = state === call.request.cookies[COOKIE];
  const challenge = isOurs
    ? await consumeChallenge(call.db, `wechat ${purpose}`, state.slice(purpose.length))
    : undefined;
  if (challenge?.accountId !== accountId) throw new SignInError('二维码已失效，请重新扫码');
  if (!code) throw new SignInError('您取消了微信授权');
  return fetchUserIds(requireApp(call), code).catch(async (error: unknown) => {
    if (!(error instanceof WechatError)) throw error;
    console.warn(`warning: WeChat failed for ${domainOf(call.request)}: ${error.reason}`);
    const context = purpose === 'login' ? asClaimedLogin(call, '', undefined) : call;
    await logSignIn(context, purpose === 'login' ? 'loginFailed' : BIND_FAILED, `WeChat: ${error.reason}`);
    throw error;
  });
}

/** Returns a one-time handle as `unionId`. The real union id never changes, so it would work as a password. */
async function identifyUser(context: RequestContext, given: RequestParams): Promise<object> {
  const ids = await finish(context, given, 'login', null);
  const account = await findAccount(context.runtime, sql`wechat_id in (${sql.join(ids)})`);
  if (account) return { unionId: await issueLoginHandle(context, account, '微信') };
  await logSignIn(asClaimedLogin(context, '', undefined), 'loginFailed', '微信');
  throw new SignInError('登录失败，用户未绑定，请绑定后再使用微信登录');
}

function setBinding(context: RequestContext, accountId: number, ids: string[]): Promise<object> {
  return runInTransaction(context, async (transactionContext) => {
    await acquireAdvisoryLock(transactionContext.db, 'qiping.account');
    for (const wechatId of ids) {
      const [holder] = await findStoredRows(
        withoutScope(transactionContext, 'a WeChat user is bound to one account at most'),
        'account',
        'wechatId',
        [wechatId],
      );
      if (holder && holder.id !== accountId) throw new SignInError('这个微信已绑定其他账号，请先在那里解除');
    }
    await sql`update qiping.account set wechat_id = ${ids[0]}, version = version + 1 where id = ${accountId}`.execute(
      transactionContext.db,
    );
    await logSignIn(transactionContext, ids[0] ? BIND : UNBIND);
    return { succeded: true };
  });
}

async function bind(context: RequestContext, given: RequestParams): Promise<object> {
  const { id } = await currentAccount(context);
  return setBinding(context, id, await finish(context, given, 'bind', id));
}

async function unbind(context: RequestContext, given: RequestParams): Promise<object> {
  const { id } = await currentAccount(context);
  if ((given.id('id') ?? id) !== id) throw notAllowed(context);
  return setBinding(context, id, []);
}

export default {
  name: 'wechat',
  requires: ['login'],
  extensions: [wechatSignIn],
  hooks: { host: hostHooks },
  restoreHooks: [keepUnbound],
  routes: [
    { method: 'GET', path: `${AUTH}/GetWeChatAuthAccount`, access: 'either', handle: readStatus },
    {
      method: 'POST',
      path: `${AUTH}/StartWeChat`,
      access: 'either',
      permits: isNotImpersonated,
      idempotency: 'ignored',
      handle: withSignInErrors(start),
    },
    {
      method: 'GET',
      path: `${AUTH}/GetWeChatUserinfo`,
      access: 'public',
      handle: withSignInErrors(identifyUser),
    },
    {
      method: 'POST',
      path: `${AUTH}/WeChatBinding`,
      idempotency: 'inTransaction',
      access: 'signedIn',
      permits: isNotImpersonated,
      handle: withSignInErrors(bind),
    },
    {
      method: 'POST',
      path: `${AUTH}/WeChatUnBinding`,
      idempotency: 'inTransaction',
      access: 'signedIn',
      permits: isNotImpersonated,
      handle: withSignInErrors(unbind),
    },
  ],
} satisfies Plugin;
