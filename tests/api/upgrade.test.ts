/** What the first release stored opens whole. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hash } from '@node-rs/argon2';
import { map } from 'lodash-es';
import { expect, test } from 'vitest';
import { MIGRATIONS } from '../../app/assemble.ts';
import { DEMO_PASSWORD } from '../../app/demo/accounts.ts';
import { AUTH } from '../../plugins/login/protocol.ts';
import { passwordDigest } from '../../plugins/login/server/passwords.ts';
import { sha256 } from '../../plugins/login/server/sha256.ts';
import { useAccounts } from '../support/accounts.ts';
import { useCity } from '../support/city.ts';
import { storedBy } from '../support/released.ts';

const FIRST_RELEASE = ['0001-system.sql', '0002-entities.sql', '0003-sign-in.sql', '0004-rule-book.sql'];
const TOKEN = 'a-token-of-the-first-release';

const store = storedBy(FIRST_RELEASE);
const city = useCity({
  async fill(copy) {
    await store(
      copy,
      `
      insert into installation (region, is_demo) values ('110100', true);
      insert into regulator (regulator_name, division_code, division_name, level, parent_id) values ('市局', '110100', '北京市', 2, null), ('区局', '110105', '朝阳区', 3, 1);
      insert into station (name, station_code, station_type, division_code, is_valid) values ('一号站', 'S1', 1, '110105', true);
      insert into account (login_code, user_name, role, regulator_id, station_id, is_valid) values ('admin', '管理员', 'manager', null, null, true), ('station', '站', 'station', null, 1, true);
      insert into credential (account_id, hash) values (2, '${await hash(passwordDigest(DEMO_PASSWORD))}');
      insert into session (token_hash, account_id, idle_seconds) values ('${sha256(TOKEN)}', 2, 7776000);
      insert into audit_log (time, login, user_name, address, action, entity, row_id, before, after) values
        (now(), 'station', '站', '127.0.0.1', 'login', null, null, null, null),
        (now(), 'station', '站', '127.0.0.1', 'GasCylinder/CylinderList/edit', 'cylinder', 7, '{"volume":1}', '{"volume":2}')`,
    );
  },
});

const { signIn, statusOf } = useAccounts(city);

test('its migrations are as they were released', () => {
  expect(sha256(FIRST_RELEASE.map((name) => readFileSync(join(MIGRATIONS, name), 'utf8')).join(''))).toBe(
    'e9b4a3ed8545c5bb95aa7f16df848c6c1bc641c23b5a0a82886f20c800104e5e',
  );
});

test('its log is on the pages, with before and after', async () => {
  expect((await city.get('admin', '/javaApi/newSamr/GetSyslogs')).list).toMatchObject([
    { action: 'GasCylinder/CylinderList/edit', before: { volume: 1 }, after: { volume: 2 } },
  ]);
  expect((await city.get('admin', '/api/data/Setting/LoginLogs')).list).toMatchObject([
    { login: 'station', deed: '登录' },
  ]);
});

test('its passwords and tokens still sign in', async () => {
  expect([await statusOf(TOKEN), (await signIn('station')).stationCode]).toEqual([200, 'S1']);
});

test('its accounts and divisions can be managed', async () => {
  expect(map((await city.get('admin', `${AUTH}/GetUser`)).list, 'kind')).toEqual(['station', 'manager']);
  expect(await city.get('admin', '/api/samr/DropDown/division')).toMatchObject([
    { divisionName: '北京市', children: [{ divisionName: '朝阳区' }] },
  ]);
  expect((await city.post('admin', `${AUTH}/UpdateUser`, { id: 2, userName: '改名' })).changed).toBe(1);
});
