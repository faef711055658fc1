import { once } from 'node:events';
import { createServer } from 'node:http';
import { map, times } from 'lodash-es';
import { expect, test, vi } from 'vitest';
import { withParams } from '../../../engine/schema/url.ts';
import { AUTH } from '../../../plugins/login/protocol.ts';
import { fetchUserIds } from '../../../plugins/wechat/server/oauth.ts';
import { useAccounts } from '../../support/accounts.ts';
import { useCity } from '../../support/city.ts';
import { startWechat, WECHAT_APP } from '../../support/wechat.ts';

const wechat = await startWechat();
const city = useCity({ schemas: wechat.schemas });
const { statusOf } = useAccounts(city);
const [ALICE, BOB] = [{ openid: 'open-a', unionid: 'union-a' }, { openid: 'open-b' }];

/** Goes to WeChat and comes back, with what the browser then has. */
async function scan(login, scanner) {
  wechat.scanner = scanner;
  const { body, headers } = await city.call(login, `${AUTH}/StartWeChat`, { method: 'POST' });
  const back = new URL((await fetch(body.url, { redirect: 'manual' })).headers.get('location'));
  expect([back.origin + back.pathname, new URL(body.url).hash]).toEqual([
    `${city.origin}/WeChatCallback`,
    '#wechat_redirect',
  ]);
  return {
    params: Object.fromEntries(back.searchParams),
    headers: { cookie: headers.get('set-cookie').split(';')[0] },
  };
}

const bind = async (login, { params, headers }) =>
  (await city.call(login, `${AUTH}/WeChatBinding`, { json: params, headers })).body;
const recognise = async ({ params, headers }) =>
  (await city.call(null, withParams(`${AUTH}/GetWeChatUserinfo`, params), { headers })).body;
const signIn = async (json) => (await city.call(null, `${AUTH}/login`, { json })).body;
const NOT_BOUND = '登录失败，用户未绑定，请绑定后再使用微信登录';

test('it is hidden until the host has an app, whose secret is never shown', async () => {
  const isOffered = async () => (await city.get(null, `${AUTH}/GetWeChatAuthAccount`)).isOffered;
  expect([
    await isOffered(),
    (await city.call(null, `${AUTH}/StartWeChat`, { method: 'POST' })).status,
  ]).toEqual([false, 400]);
  const { id } = (await city.act('admin', 'Setting/Hosts', 'add', { domain: '127.0.0.1', ...WECHAT_APP }))
    .body;
  const form = await city.get('admin', '/api/forms/Setting/Hosts/edit', { Id: id });
  await city.act('admin', 'Setting/Hosts', 'edit', { ...form.values, id, title: '微信站' });
  expect(await isOffered()).toBe(true);
  expect(
    JSON.stringify([
      form,
      await city.get(null, '/api/site'),
      await city.sql('select * from qiping.audit_log'),
    ]),
  ).not.toContain(WECHAT_APP.wechatSecret);
});

test.each([
  ['city', ALICE],
  ['station', BOB],
])('%s signs in once bound, and not before', async (login, scanner) => {
  expect((await recognise(await scan(null, scanner))).Message).toBe(NOT_BOUND);
  expect(await bind(login, await scan(login, scanner))).toEqual({ succeded: true });
  const handle = await recognise(await scan(null, scanner));
  const reply = await signIn(handle);
  expect([reply.loginCode, await statusOf(reply.accessToken), (await signIn(handle)).succeded]).toEqual([
    login,
    200,
    false,
  ]);
});

test('the real unionid is no password', async () => {
  expect((await signIn({ code: 'city', unionId: ALICE.unionid })).succeded).toBe(false);
});

test('a state is good once, in its own browser, for its own purpose and account', async () => {
  const [first, second, third] = [await scan(null, ALICE), await scan(null, ALICE), await scan(null, ALICE)];
  await recognise(first);
  const replies = [
    await recognise(first),
    await recognise({ ...second, headers: first.headers }),
    await recognise({
      params: { ...second.params, state: 'loginabc' },
      headers: { cookie: 'wechat=loginabc' },
    }),
    await bind('district', third),
    await bind('district', await scan('bank', { openid: 'open-c' })),
  ];
  expect(map(replies, 'Message')).toEqual(times(5, () => '二维码已失效，请重新扫码'));
});

test("WeChat's failures, which come with status 200, are failures, and the logs say why", async () => {
  const warn = vi.spyOn(console, 'warn').mockReturnValue();
  const stale = await scan(null, ALICE);
  expect((await recognise({ ...stale, params: { ...stale.params, code: 'stale' } })).Message).toBe(
    '微信授权失败（40029），请重新扫码',
  );
  expect((await recognise(await scan(null, null))).Message).toBe('您取消了微信授权');
  wechat.isDown = true;
  expect((await recognise(await scan(null, ALICE))).Message).toBe('无法连接微信，请稍后再试');
  wechat.isDown = false;
  const logged = map(
    await city.sql(`select place from qiping.audit_log where place like 'WeChat: %' order by id`),
    'place',
  );
  expect(logged).toEqual([
    'WeChat: errcode 40029 invalid code',
    'WeChat: HTTP 200, and the answer is not JSON',
  ]);
  expect(String(warn.mock.calls)).toMatch(/errcode 40029 invalid code.*not JSON/);
  warn.mockRestore();
});

test('a WeChat that cannot be reached is logged with the cause, and without the secret', async () => {
  const closed = createServer();
  await once(closed.listen(0, '127.0.0.1'), 'listening');
  const tokenUrl = `http://127.0.0.1:${closed.address().port}/token`;
  await once(closed.close(), 'close');
  const { reason } = await fetchUserIds({ appId: 'wx', secret: 'hush', tokenUrl }, 'code').catch(
    (error) => error,
  );
  expect([reason.includes('ECONNREFUSED'), reason.includes('hush')]).toEqual([true, false]);
});

test('one WeChat has one account, until its user or an administrator unbinds it', async () => {
  expect((await bind('district', await scan('district', ALICE))).Message).toBe(
    '这个微信已绑定其他账号，请先在那里解除',
  );
  await city.post('city', `${AUTH}/WeChatUnBinding`, {});
  await city.act('districtAdmin', 'Setting/User', 'unbindWechat', {
    id: await city.idOf('qiping.account', 'login_code', 'station'),
  });
  for (const scanner of [ALICE, BOB])
    expect((await recognise(await scan(null, scanner))).Message).toBe(NOT_BOUND);
});
