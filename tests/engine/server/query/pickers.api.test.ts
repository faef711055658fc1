import { map, range } from 'lodash-es';
import { beforeAll, describe, expect, test } from 'vitest';
import { withParams } from '../../../../engine/schema/url.ts';
import { contractOf } from '../../../support/openapi.ts';
import { useRepairProject, userOf } from '../../../support/repair-project.ts';

const [CUSTOMERS, CALLERS, DEVICES, ACCOUNTS] = [
  'customer/all',
  'customer/callers',
  'device/default',
  'account/default',
].map((name) => `/api/options/${name}`);
const [TICKETS, USERS, CUSTOMER_LIST] = ['Repairs/Tickets', 'Setting/User', '/api/data/Repairs/Customers'];
const PHONE = '13800138000';

const app = useRepairProject();
const [depot, user] = [{}, {}];

const statusOf = async (login, url, params = {}) => (await app.call(login, withParams(url, params))).status;
const found = async (Search, url = CUSTOMERS, login = 'north') =>
  map((await app.get(login, url, { Search })).list, 'name');

/** What `work` adds to the log of searches by personal details. */
async function loggedBy(work) {
  const entries = () =>
    app.sql("select login, changes from qiping.audit_log where action = 'searchPersonal' order by id");
  const { length } = await entries();
  await work();
  return (await entries()).slice(length);
}

beforeAll(async () => {
  for (const name of ['north', 'south']) {
    depot[name] = await app.add('admin', 'Repairs/Depots', { name });
    user[name] = await app.add('admin', USERS, userOf(name, 'clerk', depot[name]));
  }
  for (const login of ['viewer', 'gone'])
    user[login] = await app.add('north', USERS, userOf(login, 'viewer', depot.north));
  await app.sql('update qiping.account set is_valid = false where id = $1', user.gone);
  // No row passes through the server, so nothing that a write would compute can help a search.
  await app.sql(
    "insert into customer (name, depot_id) select 'Shop ' || n, $1 from generate_series(120, 1, -1) n",
    depot.north,
  );
  await app.sql(
    `insert into customer (name, depot_id, number, town, phone, rating) values
      ('重庆银行', $1, 'K-77', 'Dover', $3, 'AAA'), ('长安汽车（北京）', $1, null, null, null, null),
      ('100%_sure', $1, null, null, null, null), ('Twin', $1, null, null, null, null), ('Twin', $1, null, null, null, null),
      ('重庆南站', $2, 'K-88', 'Dover', $3, null)`,
    depot.north,
    depot.south,
    PHONE,
  );
  await app.sql(
    "insert into device (serial, depot_id, is_scrapped) values ('D1', $1, false), ('D2', $1, true), ('D3', $2, false)",
    depot.north,
    depot.south,
  );
});

describe('a picker', () => {
  test('leaves the plain call its whole array', async () => {
    expect(await app.get('north', CUSTOMERS)).toHaveLength(125);
  });

  test.each([
    [undefined, 125],
    ['shop 1', 32],
    ['Shop 1', 32],
    ['Twin', 2],
  ])('pages through the options that match %s, each once', async (Search, count) => {
    for (const CountPerPage of count > 2 ? [16, 50] : [1]) {
      const pages = await Promise.all(
        range(1, count / CountPerPage + 1).map((PageIndex) =>
          app.get('north', CUSTOMERS, { Search, PageIndex, CountPerPage }),
        ),
      );
      const ids = pages.flatMap(({ list }) => map(list, 'id'));
      expect([ids.length, new Set(ids).size]).toEqual([count, count]);
      expect(map(pages, 'hasMore')).toEqual(pages.map((page) => page !== pages.at(-1)));
    }
  });

  test('puts the exact match first', async () => {
    expect((await found('Shop 1')).slice(0, 2)).toEqual(['Shop 1', 'Shop 120']);
  });

  test.each([
    ['银行', ['重庆银行']],
    ['dov', ['重庆银行']],
    ['k-77', ['重庆银行']],
    ['K-7', []],
    ['K-88', []],
    ['%_', ['100%_sure']],
    ["(['\\\0", []],
    ['cqyh', ['重庆银行']],
    ['CQ', ['重庆银行']],
    ['重q yh', ['重庆银行']],
    ['caqcbj', ['长安汽车（北京）']],
    ['yhcq', []],
  ])('finds by %j', async (text, expected) => {
    expect(await found(text)).toEqual(expected);
  });

  test('labels chosen values within the scope', async () => {
    const Values = [
      await app.idOf('customer', 'number', 'K-77'),
      await app.idOf('customer', 'number', 'K-88'),
      'x',
    ];
    expect(await app.get('north', CUSTOMERS, { Values })).toEqual({
      list: [{ id: Values[0], name: '重庆银行', town: 'Dover' }],
    });
  });

  test('looks many codes up exactly', async () => {
    const Codes = ['k-77', 'Twin', 'Shop 1', 'shop 1', 'K-88', 'Dover'];
    const { list, matches } = await app.get('north', CUSTOMERS, { Codes });
    expect(matches.map(({ code, ids }) => [code, ids.length])).toEqual(
      Codes.map((code, index) => [code, [1, 2, 1, 0, 0, 0][index]]),
    );
    expect(list.map(Object.keys)).toEqual(Array(4).fill(['id', 'name', 'town']));
    expect(await app.get('north', DEVICES, { Codes: 'https://labels.example/d/D1' })).toMatchObject({
      list: [{ serial: 'D1' }],
      matches: [{ ids: [expect.any(Number)] }],
    });
  });

  test.each([{ Codes: range(501) }, { Codes: 'a', Search: 'b' }, { CountPerPage: 501 }, { PageIndex: 0 }])(
    'refuses bad parameters (%#)',
    async (params) => expect(await statusOf('north', CUSTOMERS, params)).toBe(400),
  );
});

describe('an entity without a dropdown', () => {
  test('is picked only by those whose forms pick from it, within their scope', async () => {
    expect(await app.get('north', DEVICES)).toEqual({
      list: [{ id: expect.any(Number), serial: 'D1' }],
      hasMore: false,
    });
    for (const url of [DEVICES, ACCOUNTS])
      expect([await statusOf('viewer', url), await statusOf(null, url)]).toEqual([403, 401]);
    expect(await statusOf('north', '/api/options/part/default')).toBe(403);
  });

  test.each([
    ['D1', 200],
    ['D2', 400],
    ['D3', 404],
  ])('answers a form that names %s with %i', async (serial, status) => {
    const deviceId = await app.idOf('device', 'serial', serial);
    expect((await app.act('north', TICKETS, 'add', { name: serial, deviceId })).status).toBe(status);
  });
});

describe('the picker of accounts', () => {
  test("gives the names of the organisation's enabled accounts, and no login", async () => {
    expect((await app.get('north', ACCOUNTS)).list).toEqual([
      { id: user.north, userName: 'Mx NORTH' },
      { id: user.viewer, userName: 'Mx VIEWER' },
    ]);
    expect((await app.get('north', ACCOUNTS, { Codes: ['viewer', 'Mx SOUTH'] })).list).toEqual([]);
  });

  test('binds the form, which shows the stored account by its name', async () => {
    const save = (technicianId) => app.act('north', TICKETS, 'add', { name: 'x', technicianId });
    expect([(await save(user.south)).status, (await save(user.gone)).status]).toEqual([404, 400]);
    const { inputs } = await app.get('north', `/api/forms/${TICKETS}/edit`, {
      Id: (await save(user.viewer)).body.id,
    });
    expect(inputs.find(({ name }) => name === 'technicianId').current.label).toBe('Mx VIEWER');
  });
});

describe('a masked field', () => {
  const entry = { login: 'north', changes: [{ name: 'Phone', value: '138****8000' }] };
  const listed = async (Phone) => map((await app.get('north', CUSTOMER_LIST, { Phone })).list, 'phone');

  test('matches by its whole value, stays masked, and is logged', async () => {
    expect(
      await loggedBy(async () => {
        expect(await listed(PHONE)).toEqual(['138****8000']);
        expect(await found(PHONE, CALLERS)).toEqual(['重庆银行']);
        await app.get('north', CUSTOMER_LIST, { Phone: PHONE, isExport: true });
      }),
    ).toEqual([entry, entry, entry]);
    expect(JSON.stringify(await app.sql('select changes from qiping.audit_log'))).not.toContain(PHONE);
  });

  test('is not sent by ExtraFields, since a filter alone does not show it', async () => {
    expect(await statusOf('north', CUSTOMER_LIST, { ExtraFields: 'phone' })).toBe(400);
  });

  test.each(['1380013', '138****8000', '138%8000', `${PHONE},1`])(
    'does not match by %s, and logs the try',
    async (part) => {
      const search = async () => expect([await listed(part), await found(part, CALLERS)]).toEqual([[], []]);
      expect(await loggedBy(search)).toHaveLength(2);
    },
  );

  test('is not searched by the public, in bulk, or by a dropdown that does not name it', async () => {
    expect(
      await loggedBy(async () => {
        expect(await found('银行', CALLERS, null)).toEqual(['重庆银行']);
        expect(await found(PHONE, CALLERS, null)).toEqual([]);
        expect(await found(PHONE)).toEqual([]);
        expect((await app.get('north', CALLERS, { Codes: PHONE })).list).toEqual([]);
        await app.get('north', CUSTOMER_LIST);
      }),
    ).toEqual([]);
  });
});

test('a field that the caller may not see is not searched', async () => {
  expect([await found('AAA', CALLERS), await found('AAA', CALLERS, 'admin')]).toEqual([[], ['重庆银行']]);
});

test("a picker's replies are those that OpenAPI describes", async () => {
  const { faultInAnswer } = contractOf(await app.get('north', '/api/openapi.json'));
  for (const url of [
    CUSTOMERS,
    DEVICES,
    `${CUSTOMERS}?Search=cq`,
    `${CUSTOMERS}?Values=1`,
    `${DEVICES}?Codes=D1`,
  ])
    expect(faultInAnswer('get', url, await app.call('north', url)), url).toBeFalsy();
});
