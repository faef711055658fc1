import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { isEqual } from 'lodash-es';
import { afterAll } from 'vitest';
import { withParams } from '../../engine/schema/url.ts';

export const WECHAT_APP = { wechatAppId: 'wx0123456789', wechatSecret: 'stand-in-secret' };

/**
 * A local stand-in for WeChat, which like it answers failures with status 200 and JSON as plain text. `scanner` is
 * whoever scans next, or null for somebody who declines.
 */
export async function startWechat() {
  const codes = new Map();
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://localhost');
    const { appid, secret, code, state, redirect_uri, ...rest } = Object.fromEntries(searchParams);
    if (pathname === '/connect/qrconnect') {
      if (
        appid !== WECHAT_APP.wechatAppId ||
        !isEqual(rest, { response_type: 'code', scope: 'snsapi_login' })
      )
        return response.writeHead(400).end();
      const issued = wechat.scanner && randomUUID();
      codes.set(issued, wechat.scanner);
      return response.writeHead(302, { location: withParams(redirect_uri, { code: issued, state }) }).end();
    }
    const scanner = codes.get(code);
    codes.delete(code);
    const isApp =
      appid === WECHAT_APP.wechatAppId &&
      secret === WECHAT_APP.wechatSecret &&
      rest.grant_type === 'authorization_code';
    const answer = !isApp
      ? { errcode: 40125, errmsg: 'invalid appsecret' }
      : scanner
        ? { access_token: 'token', ...scanner }
        : { errcode: 40029, errmsg: 'invalid code' };
    response
      .writeHead(200, { 'content-type': 'text/plain' })
      .end(wechat.isDown ? '<html>' : JSON.stringify(answer));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  afterAll(() => void server.close());
  const origin = `http://127.0.0.1:${server.address().port}`;
  const wechat = {
    scanner: null,
    isDown: false,
    schemas: {
      'region.json': {
        wechat: {
          authorizeUrl: `${origin}/connect/qrconnect`,
          tokenUrl: `${origin}/sns/oauth2/access_token`,
        },
      },
    },
  };
  return wechat;
}
