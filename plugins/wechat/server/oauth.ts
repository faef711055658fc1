/** WeChat's login for websites: an OAuth 2.0 code flow with the scope snsapi_login. */
import { compact } from 'lodash-es';
import { phrase } from '../../../engine/schema/phrase.ts';
import { withParams } from '../../../engine/schema/url.ts';
import { Denial } from '../../login/server/denial.ts';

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
}

/** The ids of whoever scanned, the most lasting first. WeChat reports a failure with status 200 and an `errcode`. */
export async function idsBehind({ appId, secret, tokenUrl }: WechatApp, code: string): Promise<string[]> {
  const address = withParams(tokenUrl, { appid: appId, secret, code, grant_type: 'authorization_code' });
  const reply = await fetch(address, { signal: AbortSignal.timeout(TIMEOUT_MS) })
    .then((response) => response.json() as Promise<TokenReply | null>)
    .catch(() => null);
  if (!reply) throw new Denial('无法连接微信，请稍后再试');
  const { openid, unionid, errcode } = reply;
  if (errcode || !openid)
    throw new Denial(phrase('微信授权失败（{errcode}），请重新扫码', { errcode: errcode ?? '?' }));
  // An openid means something only within its app.
  return compact([unionid, `${appId}:${openid}`]);
}
