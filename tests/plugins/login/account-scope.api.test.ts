/** An administrator cannot get into an account that sees rows of another division. */
import { beforeAll, expect, test } from 'vitest';
import { AUTH } from '../../../plugins/login/protocol.ts';
import { passwordDigest } from '../../../plugins/login/server/passwords.ts';
import { NEW_PASSWORD, useAccounts } from '../../support/accounts.ts';
import { useCity } from '../../support/city.ts';
import { setUpPartner, ticketOf } from '../../support/partners.ts';

const city = useCity();
const { addUser, changePassword, regulatorIn, signIn, statusOf: sessionStatus } = useAccounts(city);
const user = { kind: 'inspection', role: 'inspector', regulatorId: null };
let id, localId, issued;

const bind = async (stationCode) =>
  city.sql(
    'insert into binding (station_id, institution_id, state) values ($1, $2, 3)',
    await city.idOf('station', 'station_code', stationCode),
    user.institutionId,
  );
const statusOf = async (action, json, login = 'districtAdmin') =>
  (await city.act(login, 'Setting/User', action, json)).status;
const reset = async (id, login = 'districtAdmin') =>
  (await city.act(login, 'Setting/User', 'resetPassword', { id })).body.secrets[0].value;
const signInWith = (login, password) => signIn(login, { password: passwordDigest(password) });

beforeAll(async () => {
  const [institution] = await city.sql(
    `insert into institution (name, station_code, division_code, is_valid) values ('本区检验站', 'J-LOCAL', '110105', true) returning id`,
  );
  user.institutionId = institution.id;
  id = await addUser('checker', '110105', user);
  localId = await addUser('clerk');
  await bind('S0001');
});

test("an inspector whose stations are all in the district is the district's to reset", async () => {
  issued = await reset(id);
  expect((await signInWith('checker', issued)).code).toBe('passwordExpired');
});

test('with a station elsewhere, every way in is refused, and a higher administrator has them', async () => {
  await bind('S0002');
  expect((await changePassword('checker', issued, NEW_PASSWORD)).Message).toContain('上级管理员重置');
  expect((await changePassword('checker', await reset(id, 'cityAdmin'), NEW_PASSWORD)).succeded).toBe(true);
  await city.sql(
    'update qiping.account set totp_secret = $1 where id = $2',
    await city.runtime.keyring.encrypt('A'),
    id,
  );
  expect((await city.act('districtAdmin', 'Setting/User', 'resetPassword', { id })).body.Message).toContain(
    '辖区之外',
  );
  expect([
    await statusOf('resetSecondFactor', { id }),
    await statusOf('add', { ...user, loginCode: 'puppet', userName: 'puppet' }),
    await statusOf('edit', { ...user, id: localId }),
    await statusOf('edit', { id, userName: '改名' }),
    await statusOf('enable', { id, isValid: false }),
    await statusOf('enable', { id, isValid: true }),
  ]).toEqual([403, 403, 403, 200, 200, 403]);
  for (const [action, json] of [['enable', { isValid: true }], ['resetSecondFactor'], ['resetPassword']])
    expect(await statusOf(action, { id, ...json }, 'cityAdmin')).toBe(200);
});

test("a district's partner key does not sign that inspector in", async () => {
  const key = await setUpPartner(city, 'app', '110105', { entry: 'Authlogin' }, 'security');
  const enter = async (login) =>
    (await city.call(null, `${AUTH}/Authlogin`, { json: { ticket: ticketOf(key, 'app', login) } })).body
      .succeded;
  expect([await enter('checker'), await enter('station')]).toEqual([false, true]);
});

test('a station with a cylinder in another district is guarded alike', async () => {
  const station = { id: await city.idOf('qiping.account', 'login_code', 'station') };
  expect(await statusOf('resetPassword', station)).toBe(200);
  await city.sql(
    `update cylinder set division_code = '110108' where id = (select min(id) from cylinder where station_id = $1)`,
    await city.idOf('station', 'station_code', 'S0001'),
  );
  expect(await statusOf('resetPassword', station)).toBe(403);
});

test.each([
  ['another district', 'moved', async () => ({ regulatorId: await regulatorIn('110108') })],
  ['the city', 'raised', async () => ({ regulatorId: await regulatorIn('110100') })],
  ['a role that the issuer lacks', 'promoted', () => ({ role: 'auditAdministrator' })],
])('a move to %s ends a password that the district may have chosen', async (_, login, change) => {
  const id = await addUser(login);
  await changePassword(login, await reset(id), NEW_PASSWORD);
  const { accessToken } = await signInWith(login, NEW_PASSWORD);
  const edit = (json) => city.post('admin', `${AUTH}/UpdateUser`, { id, ...json });
  expect((await edit({ role: 'administrator' })).secrets).toBeUndefined();
  expect(await sessionStatus(accessToken)).toBe(200);

  const { secrets } = await edit(await change());
  expect(await sessionStatus(accessToken)).toBe(401);
  expect((await signInWith(login, NEW_PASSWORD)).succeded).toBe(false);
  expect((await changePassword(login, secrets[0].value, NEW_PASSWORD)).succeded).toBe(true);
});
