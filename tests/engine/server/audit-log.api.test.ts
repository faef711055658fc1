import { map, noop, uniq } from 'lodash-es';
import { expect, test, vi } from 'vitest';
import { msg } from '../../../engine/schema/messages.ts';
import { withParams } from '../../../engine/schema/url.ts';
import { RequestError } from '../../../engine/server/errors.ts';
import { cellsOf } from '../../../engine/testing/export-checks.ts';
import { useAccounts } from '../../support/accounts.ts';
import { useCity } from '../../support/city.ts';
import { listPage } from '../../support/schemas.ts';

const city = useCity({
  schemas: {
    'pages/Test/Vetoed.json': listPage({
      rowActions: { note: { update: { set: { cylinderRemark: 'vetoed' }, effect: 'veto' } } },
    }),
  },
  plugin: { effects: { veto: () => Promise.reject(new RequestError('conflict', msg('no'))) } },
});
const { addUser, signIn } = useAccounts(city);
const STATIONS = '/api/samr/UnitManage/QueryFillStation';

const latest = async (login = 'audit') => (await city.get(login, '/javaApi/newSamr/GetSyslogs')).list[0];

test('a write is logged with who, from where, before and after, and personal details masked', async () => {
  await city.act('district', 'GasCylinder/FillingStationList', 'edit', {
    id: 1,
    phone: '13800001234',
    licenceExpiry: '2031-01-31',
  });
  const entry = await latest();
  expect(entry).toMatchObject({
    login: 'district',
    address: '127.0.0.1',
    category: 'write',
    place: '充装单位',
    deed: '编辑',
    after: { phone: '138****1234', licenceExpiry: '2031-01-31' },
  });
  expect(entry.changes[1]).toEqual({
    name: '充装许可证有效期',
    value: `${entry.before.licenceExpiry} → 2031-01-31`,
  });
});

test('a personal detail is masked in list and export, revealed one row at a time, and each reveal logged', async () => {
  const seen = [
    await city.get('district', STATIONS),
    cellsOf(await city.get('district', STATIONS, { isExport: true, Name: '示范' })),
  ];
  expect(JSON.stringify(seen)).not.toContain('13800001234');
  expect(await latest()).toMatchObject({
    category: 'export',
    changes: [{ name: '条数' }, { name: '单位名称', value: '示范' }],
  });
  expect(await city.get('district', STATIONS, { RevealRow: 1 })).toEqual({ id: 1, phone: '13800001234' });
  expect(await latest()).toMatchObject({
    category: 'reveal',
    login: 'district',
    changes: [{ name: '联系电话' }],
  });
  expect((await city.call('district', `${STATIONS}?RevealRow=2`)).status).toBe(404);
});

test("a detail's tab reveals only for a role that may", async () => {
  const [filling] = await city.sql(
    `select filling.id, cylinder_id, delivery_user from filling where station_id = 1 and delivery_user is not null limit 1`,
  );
  const url = withParams('/api/samr/CylinderFilling/FillingListByCylinderId', {
    Id: filling.cylinder_id,
    RevealRow: filling.id,
  });
  expect((await city.get('district', url)).deliveryUser).toBe(filling.delivery_user);
  expect([(await city.call('station', url)).status, (await city.call(null, url)).status]).toEqual([403, 401]);
});

test('what cannot be logged does not happen, and what does not happen is not logged', async () => {
  const count = async () => (await city.sql('select count(*) from qiping.audit_log'))[0].count;
  const before = await count();
  await city.act('admin', 'Test/Vetoed', 'note', { id: 1 });
  expect(await count()).toBe(before);

  await city.token('city');
  const state = async () => [
    await city.sql('select * from qiping.feature_switch'),
    await city.sql('select count(*) from qiping.session'),
    await city.sql('select * from station order by id'),
  ];
  const untouched = await state();
  await city.sql('alter table qiping.audit_log add constraint is_full check (false) not valid');
  vi.spyOn(console, 'error').mockImplementation(noop);
  const replies = [
    (await city.call('admin', '/api/features', { json: { page: 'Setting/Hosts', enabled: false } })).body,
    (await city.act('city', 'GasCylinder/FillingStationList', 'edit', { id: 1, name: '改名' })).body,
    (await city.call('city', `${STATIONS}?RevealRow=1`)).body,
    (await city.call('city', `${STATIONS}?isExport=true`)).body,
    await signIn('city'),
  ];
  vi.restoreAllMocks();
  await city.sql('alter table qiping.audit_log drop constraint is_full');
  expect([uniq(map(replies, 'code')), await state()]).toEqual([['internal'], untouched]);
});

test.each([
  'update qiping.audit_log set login = 1',
  'delete from qiping.audit_log',
  'truncate qiping.audit_log',
])('the database refuses to %s', async (statement) => {
  await expect(city.sql(statement)).rejects.toThrow('append-only');
});

test("a district's auditor reads the district's entries alone", async () => {
  await addUser('reader', '110105', { role: 'auditAdministrator' });
  for (const login of ['station', 'station2', 'nobody']) await signIn(login, { password: 'wrong' });
  const failures = async (login) =>
    map(
      (await city.get(login, '/api/data/Setting/LoginLogs', { Outcome: 'failed', Address: '127.' })).list,
      'login',
    ).sort();
  expect([await failures('reader'), await failures('audit')]).toEqual([
    ['station'],
    ['nobody', 'station', 'station2'],
  ]);
});

test("an entry that has the display name's earlier title does not read as the login in English", async () => {
  await city.sql(`insert into qiping.audit_log (time, login, user_name, address, category, action, deed, changes)
    values (now(), 'earlier', 'A', 'local', 'write', 'edit', '编辑', '[{"name": "用户名", "value": "A → B"}]')`);
  const { body } = await city.call('admin', '/javaApi/newSamr/GetSyslogs?Login=earlier', {
    headers: { 'accept-language': 'en' },
  });
  expect(map(body.list, 'changes')).toEqual([[{ name: 'User name', value: 'A → B' }]]);
});
