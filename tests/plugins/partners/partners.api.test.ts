import { createHmac } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { countBy, filter, map, times, uniq } from 'lodash-es';
import { beforeAll, describe, expect, test } from 'vitest';
import { DEMO_PASSWORD } from '../../../app/demo/accounts.ts';
import { withParams } from '../../../engine/schema/url.ts';
import { AUTH } from '../../../plugins/login/protocol.ts';
import { passwordDigest } from '../../../plugins/login/server/passwords.ts';
import { SSO_ENDPOINTS } from '../../../plugins/partners/protocol.ts';
import { useAccounts } from '../../support/accounts.ts';
import { useCity } from '../../support/city.ts';
import { setUpPartner, ticketOf } from '../../support/partners.ts';

const city = useCity();
const { addUser, setParameter, statusOf } = useAccounts(city);
const keys = {};

const enter = async (entry, params) =>
  (
    await (SSO_ENDPOINTS[entry] === 'GET'
      ? city.call(null, withParams(`${AUTH}/${entry}`, params))
      : city.call(null, `${AUTH}/${entry}`, { json: params }))
  ).body;
const now = () => Math.floor(Date.now() / 1000);

beforeAll(async () => {
  for (const [login, division] of [
    ['D2101', '110100'],
    ['D4404', '110100'],
    ['changzhou', '320402'],
    ['huangshan', '341000'],
    ['wuhan', '420100'],
  ])
    await addUser(login, division);
  for (const code of ['province', 'regular', 'lndltc', 'gdzh', 'ygcz', '3413', 'luzhou'])
    keys[code] = await setUpPartner(city, code, '110100');
  for (const code of ['czts', 'cbCz']) keys[code] = await setUpPartner(city, code, '320400');
  keys.huangshan = await setUpPartner(city, 'huangshan', '341000', {
    bindSystemUrl: 'https://huangshan.example/in?from=qiping',
  });
  keys.portal = await setUpPartner(city, 'portal', '110100', { entry: 'SLogin' });
  keys.app = await setUpPartner(city, 'app', '110105', { entry: 'Authlogin' }, 'security');
});

const MODES = [
  ['ChangZhouLogin', 'czts', 'changzhou', (token) => ({ login: 'changzhou', token })],
  ['CZIdentityAuthenticationLogin', 'cbCz', 'changzhou', (code) => ({ code })],
  ['LoginDalian', 'lndltc', 'D2101', (password) => ({ Code: 'D2101', password })],
  ['LoginDalian', 'gdzh', 'D4404', (password) => ({ Code: 'D4404', password })],
  [
    'LoginHuangshan',
    'huangshan',
    'huangshan',
    (password) => ({ Code: 'huangshan', password, verifyCode: 'x' }),
  ],
  ['LoginSuZhou', '3413', 'city', (ticket) => ({ ticket })],
  ['Luzhousso', 'luzhou', 'city', (ticket) => ({ ticket })],
  ['ProviceLogin', 'province', 'city', (token) => ({ token })],
  ['ApiserviceRegularLogin', 'regular', 'city', (token) => ({ token })],
  ['FreeLogin', 'ygcz', 'station', (ticket) => ({ ticket })],
  ['SLogin', 'portal', 'station', (password) => ({ code: 'station', password })],
  ['Authlogin', 'app', 'district', (ticket) => ({ ticket })],
];

test('every entry is in the dictionary that administrators pick from, and is tried here', () => {
  const offered = map(
    city.runtime.schemas.catalog().entities.get('partner').fields.get('entry').options,
    'value',
  );
  expect([offered.sort(), uniq(map(MODES, 0)).sort()]).toEqual(
    times(2, () => Object.keys(SSO_ENDPOINTS).sort()),
  );
});

test.each(MODES)(
  '%s signs in with a ticket of %s, once; and so does FreeLogin with its sc',
  async (entry, sc, login, paramsOf) => {
    const params = paramsOf(ticketOf(keys[sc], sc, login));
    const reply = await enter(entry, params);
    expect([
      reply.loginCode,
      await statusOf(reply.accessToken),
      (await enter(entry, params)).succeded,
    ]).toEqual([login, 200, false]);
    expect((await enter('FreeLogin', { sc, ...paramsOf(ticketOf(keys[sc], sc, login)) })).loginCode).toBe(
      login,
    );
  },
);

test('the example in the docs makes a link that works', async () => {
  const [, code] = /```js\n([^]*?)```/.exec(readFileSync('docs/platform/partners.md', 'utf8'));
  const { linkFor } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  const { searchParams } = new URL(linkFor(city.origin, 'portal', keys.portal, 'station'));
  expect((await enter('FreeLogin', Object.fromEntries(searchParams))).loginCode).toBe('station');
});

const good = (claims = {}, header = undefined) => ({
  ticket: ticketOf(keys.province, 'province', 'city', claims, header),
});

test.each([
  ['no ticket', 'ProviceLogin', () => ({ code: 'city', password: passwordDigest(DEMO_PASSWORD) })],
  ['a forged ticket', 'ProviceLogin', () => ({ ticket: ticketOf('guessed', 'province', 'city') })],
  [
    'an unsigned ticket',
    'ProviceLogin',
    () => ({ ticket: good({}, { alg: 'none' }).ticket.replace(/[^.]*$/, '') }),
  ],
  ['an expired ticket', 'ProviceLogin', () => good({ iat: now() - 120, exp: now() - 60 })],
  ['a ticket made to last a year', 'ProviceLogin', () => good({ iat: now() - 600, exp: now() + 3e7 })],
  ['a ticket from the future', 'ProviceLogin', () => good({ iat: now() + 600, exp: now() + 660 })],
  ['a ticket with no id', 'ProviceLogin', () => good({ jti: undefined })],
  ['a ticket for another audience', 'ProviceLogin', () => good({ aud: 'province' })],
  [
    "a ticket with another partner's key",
    'ProviceLogin',
    () => ({ ticket: ticketOf(keys.regular, 'province', 'city') }),
  ],
  ["a ticket at another partner's entry", 'Luzhousso', () => good()],
  ["a ticket under another partner's sc", 'FreeLogin', () => ({ ...good(), sc: 'regular' })],
  ['a ticket beside another login', 'ProviceLogin', () => ({ ...good(), login: 'district' })],
  ['a ticket for no account', 'ProviceLogin', () => good({ sub: 'nobody\0' })],
  ['a ticket for the system manager', 'ProviceLogin', () => good({ sub: 'admin' })],
  ['a ticket for another city', 'ProviceLogin', () => good({ sub: 'wuhan' })],
  [
    'a ticket for other than its one account',
    'LoginDalian',
    () => ({ ticket: ticketOf(keys.lndltc, 'lndltc', 'D4404') }),
  ],
  ["a district's ticket for the city", 'Authlogin', () => ({ ticket: ticketOf(keys.app, 'app', 'city') })],
  [
    "a ticket for more than its key's maker holds",
    'Authlogin',
    () => ({ ticket: ticketOf(keys.app, 'app', 'districtAdmin') }),
  ],
  [
    'a ticket of a partner with no key',
    'FreeLogin',
    () => ({ sc: 'province', ticket: ticketOf('null', 'province', 'changzhou') }),
  ],
])('%s gives nothing, and tells nothing', async (_, entry, params) => {
  const message = '用户名或密码错误，请重新登录';
  expect(await enter(entry, params())).toEqual({
    succeded: false,
    errorMessage: message,
    code: 'loginFailed',
    Message: message,
  });
});

test('one ticket sent five times at once opens one session, and the log has the cause for the rest', async () => {
  const params = good({ sub: 'bank' });
  expect(filter(await Promise.all(times(5, () => enter('ProviceLogin', params))), 'succeded')).toHaveLength(
    1,
  );
  const { list } = await city.get('audit', '/api/data/Setting/LoginLogs', { Login: 'bank', CountPerPage: 5 });
  expect(countBy(list, 'place')).toEqual({ 省级平台: 1, 票据已用过: 4 });
});

test('a new key ends the old one, and a disabled partner signs nobody in', async () => {
  const key = await setUpPartner(city, 'luzhou', '110100');
  const tryWith = async (each) =>
    (await enter('Luzhousso', { ticket: ticketOf(each, 'luzhou', 'city') })).succeded;
  expect([await tryWith(keys.luzhou), await tryWith(key)]).toEqual([false, true]);
  const { id } = await city.row('admin', 'Setting/Partners', { bindSystemCode: 'luzhou' });
  await city.act('admin', 'Setting/Partners', 'enable', { id, isValid: false });
  expect(await tryWith(key)).toBe(false);
  expect(
    JSON.stringify([
      await city.get('admin', '/api/data/Setting/Partners'),
      await city.sql('select * from qiping.audit_log'),
    ]),
  ).not.toContain(key);
});

test('a partner says where its users land, and its menu parameter can choose', async () => {
  const landing = async (menu) =>
    (await enter('FreeLogin', { sc: 'regular', menu, ticket: ticketOf(keys.regular, 'regular', 'station') }))
      .landing;
  expect([await landing(undefined), await landing('sunshine'), await landing('constructor')]).toEqual([
    '/Dashboard',
    '/SunshineDashboard',
    '/Dashboard',
  ]);
});

test('a ticket does not get past a second factor that the region requires', async () => {
  await setParameter('requireSecondFactor', 'true', '110108');
  expect(await enter('ProviceLogin', good({ sub: 'station2' }))).toMatchObject({
    succeded: false,
    code: 'secondFactor',
  });
});

describe('redirects', () => {
  const redirects = (login) => city.get(login, `${AUTH}/GetRedirectList`);

  test('are offered to city regulators, and signed for nobody else', async () => {
    const offered = await redirects('city');
    expect([map(offered, 'bindSystemCode'), await redirects('district')]).toEqual([['gsmp3.0', 'sesr'], []]);
    expect((await city.call('district', `${AUTH}/GetSign?id=${offered[0].id}`)).status).toBe(404);
  });

  test("carry a ticket that the partner's key verifies, and that signs nobody in here", async () => {
    const key = await setUpPartner(city, 'pv', '420100', {
      bindSystemUrl: 'https://pv.example/sso',
      entry: 'FreeLogin',
    });
    const [redirect] = await redirects('wuhan');
    expect(redirect).toMatchObject({ bindSystemCode: 'pv', tile: 'PressureVessel', isQuickLink: true });
    expect(JSON.stringify(redirect)).not.toContain(key);
    const { url, ...signed } = await city.get('wuhan', `${AUTH}/GetSign`, { id: redirect.id });
    const [header, claims, signature] = signed.sign.split('.');
    expect(url).toBe(withParams('https://pv.example/sso', signed));
    expect(signature).toBe(createHmac('sha256', key).update(`${header}.${claims}`).digest('base64url'));
    expect(JSON.parse(Buffer.from(claims, 'base64url'))).toMatchObject({
      iss: 'qiping',
      aud: 'pv',
      sub: 'wuhan',
      iat: signed.time,
      exp: signed.time + 300,
    });
    expect((await enter('FreeLogin', { ticket: signed.sign })).succeded).toBe(false);
  });

  test("are not offered to a role that sees only a part of its station's rows", async () => {
    const moveTo = (code) =>
      city.sql(`update station set division_code = $1 where station_code = 'S0001'`, code);
    await moveTo('420100');
    const offered = [map(await redirects('station'), 'bindSystemCode'), await redirects('courier')];
    await moveTo('110105');
    expect(offered).toEqual([['pv'], []]);
  });

  test("take over Huangshan's stations of type 1, and no others", async () => {
    for (const [group, login] of [
      ['GasCylinder', 'lpg'],
      ['IndustryCylinder', 'oxygen'],
    ]) {
      const { body } = await city.act('admin', `${group}/FillingStationList`, 'add', {
        stationCode: login,
        name: login,
        divisionCode: '341002',
      });
      await addUser(login, '341000', { kind: 'station', role: 'station', stationId: body.id });
    }
    expect([
      map(await redirects('lpg'), 'takesOver'),
      await redirects('oxygen'),
      await redirects('station'),
    ]).toEqual([[true], [], []]);
  });

  test('lead only to web addresses', async () => {
    const { id } = await city.row('admin', 'Setting/Partners', { bindSystemCode: 'sesr' });
    expect(
      (await city.act('admin', 'Setting/Partners', 'edit', { id, bindSystemUrl: 'javascript:alert(1)' }))
        .status,
    ).toBe(400);
  });
});

test('a key does not survive being widened by somebody who holds less than its maker', async () => {
  const key = await setUpPartner(city, 'narrow', '110100', { entry: 'FreeLogin', login: 'wall' });
  const { id } = await city.row('security', 'Setting/Partners', { bindSystemCode: 'narrow' });
  const signsIn = async (login) =>
    (await enter('FreeLogin', { ticket: ticketOf(key, 'narrow', login) })).succeded;
  await city.act('security', 'Setting/Partners', 'edit', { id, title: '改名' });
  expect(await signsIn('wall')).toBe(true);
  expect(
    (await city.act('security', 'Setting/Partners', 'edit', { id, login: null })).body.warnings,
  ).toHaveLength(1);
  expect([await signsIn('wall'), await signsIn('audit')]).toEqual([false, false]);
});
