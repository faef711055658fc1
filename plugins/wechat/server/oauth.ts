/** WeChat's login for websites: an OAuth 2.0 code flow with the scope snsapi_login. */
import { attempt, compact, isError } from 'lodash-es';
import { type Message, msg, withParams } from 'qiping/plugin';
import { SignInError } from '../../login/server/index.ts';

export interface WechatApp {
  appId: string;
  secret: string;
  authorizeUrl: string;
  tokenUrl: string;
}

const TIMEOUT_MS = 10_000;

export function authorizeAddress(
  { appId, authorizeUrl }: WechatApp,
  redirectUri: string,
  state: string,
): string {
  const params = {
    appid: appId,
    redirect_uri: redirectUri,
    response_type: 'code',
    scope: 'snsapi_login',
    state,
  };
  return `${withParams(authorizeUrl, params)}#wechat_redirect`;
}

interface TokenReply {
  openid?: string;
  unionid?: string;
  errcode?: number;
  errmsg?: string;
}

const UNREACHABLE = '无法连接微信，请稍后再试';
const MAX_REASON_LENGTH = 300;

/** The user gets the message, and the logs get the reason. */
export class WechatError extends SignInError {
  constructor(
    message: string | Message,
    readonly reason: string,
  ) {
    super(message);
  }
}

/** `fetch` says only "fetch failed". Its cause names the DNS, connection or certificate fault. */
function describeNetworkError(error: Error): string {
  const { code, message } = (error.cause ?? error) as NodeJS.ErrnoException;
  return error.name === 'TimeoutError'
    ? `timeout after ${TIMEOUT_MS / 1000} s`
    : compact([code, message]).join(' ');
}

/**
 * Fetches the ids of the user who scanned, the most stable first. WeChat reports a failure with status 200 and an
 * `errcode`.
 */
export async function fetchUserIds({ appId, secret, tokenUrl }: WechatApp, code: string): Promise<string[]> {
  // An error or a proxy may quote the address, which holds the secret.
  const failure = (message: string | Message, reason: string): WechatError => {
    const safe = reason.replace(/\?\S*/g, '').replaceAll(secret, '****');
    return new WechatError(message, safe.replace(/\p{Cc}/gu, ' ').slice(0, MAX_REASON_LENGTH));
  };
  const address = withParams(tokenUrl, { appid: appId, secret, code, grant_type: 'authorization_code' });
  const { status, text } = await fetch(address, { signal: AbortSignal.timeout(TIMEOUT_MS) })
    .then(async (response) => ({ status: response.status, text: await response.text() }))
    .catch((error: Error) => Promise.reject(failure(UNREACHABLE, describeNetworkError(error))));
  const reply = attempt(() => JSON.parse(text) as TokenReply | null);
  if (!reply || isError(reply)) throw failure(UNREACHABLE, `HTTP ${status}, and the answer is not JSON`);
  const { openid, unionid, errcode, errmsg = '' } = reply;
  if (errcode || !openid)
    throw failure(
      msg('微信授权失败（{errcode}），请重新扫码', { errcode: errcode ?? '?' }),
      errcode ? `errcode ${errcode} ${errmsg}` : `HTTP ${status}, and the answer has no openid`,
    );
  // An openid means something only within its app.
  return compact([unionid, `${appId}:${openid}`]);
}
