import { randomUUID } from 'node:crypto';
import { countBy, map, times, uniqBy } from 'lodash-es';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { removeExpiredKeys } from '../../../../engine/server/idempotency/record.ts';
import { openSession } from '../../../../plugins/login/server/sessions.ts';
import { useCity } from '../../../support/city.ts';
import { csv, lines } from '../../../support/ledger.ts';

const DEPOSIT = '/api/actions/Regulatory/Deposit';
const orders: unknown[] = [];
const city = useCity({
  plugin: {
    routes: [
      {
        method: 'POST',
        path: '/api/shop/orders',
        access: 'signedIn',
        async handle({ body, refusal }) {
          if (body.refuse) throw refusal('invalid', 'No');
          orders.push(body);
          await new Promise((resolve) => setTimeout(resolve, 50));
          if (body.crash) throw new Error('Crashed');
          return { number: orders.length };
        },
      },
    ],
  },
});

const send = (key, login, url, json, init = {}) =>
  city.call(login, url, { json, ...init, headers: { 'idempotency-key': key, ...init.headers } });
const deposit = async (login = 'station') =>
  (await city.post(login, `${DEPOSIT}/add`, { receiptNo: randomUUID(), customerName: '张三', amount: 200 }))
    .id;
const refund = (key, json, login = 'station') => send(key, login, `${DEPOSIT}/refund`, json);
const refunded = async (id) => (await city.sql('select refunded from deposit where id = $1', id))[0].refunded;

/** Makes the database fail in the statements on a table that meet a condition. */
async function failOn(table, condition) {
  vi.spyOn(console, 'error').mockReturnValue();
  await city.sql(
    `create function fail() returns trigger language plpgsql as $$ begin raise 'broken'; end $$`,
  );
  await city.sql(
    `create trigger fail before update on ${table} for each row when (${condition}) execute function fail()`,
  );
}
const mend = () => city.sql('drop function if exists fail cascade');
afterEach(async () => {
  vi.restoreAllMocks();
  await mend();
});

describe('a refund with a key', () => {
  test('is booked once, and a retry gets the first answer, in whatever order its members come', async () => {
    const [key, id] = [randomUUID(), await deposit()];
    const first = await refund(key, { id, refundAmount: 50 });
    const second = await refund(key, { refundAmount: 50, id });
    expect([second.status, second.body, await refunded(id)]).toEqual([200, first.body, 50]);
    expect(map([first, second], ({ headers }) => headers.get('idempotent-replayed'))).toEqual([null, 'true']);
  });

  test('is told that the first was saved if its content or its address differs', async () => {
    const [key, id] = [randomUUID(), await deposit()];
    await refund(key, { id, refundAmount: 50 });
    const changed = [
      await refund(key, { id, refundAmount: 60 }),
      await send(key, 'station', `${DEPOSIT}/void`, { id, refundAmount: 50 }),
    ];
    for (const reply of changed)
      expect(reply).toMatchObject({
        status: 409,
        body: { code: 'alreadySaved', Message: expect.stringContaining('已经保存') },
      });
    expect(await refunded(id)).toBe(50);
  });

  test('is booked once when it is sent many times at once, even if a second one would be refused', async () => {
    const [key, id] = [randomUUID(), await deposit()];
    const replies = await Promise.all(times(12, () => refund(key, { id, refundAmount: 150 })));
    expect(map(replies, 'body')).toEqual(times(12, () => ({ id, changed: 1 })));
    expect(await refunded(id)).toBe(150);
  });

  test('leaves the key free if it is refused or only tried, and another caller has keys of their own', async () => {
    const [key, id, other] = [randomUUID(), await deposit(), await deposit('station2')];
    expect((await refund(key, { id, refundAmount: -5 })).status).toBe(400);
    await send(key, 'station', `${DEPOSIT}/refund?dryRun=true`, { id, refundAmount: 5 });
    await refund(key, { id, refundAmount: 20 });
    await refund(key, { id: other, refundAmount: 30 }, 'station2');
    expect([await refunded(id), await refunded(other)]).toEqual([20, 30]);
  });

  test('stands or falls with its stored answer', async () => {
    const [key, id] = [randomUUID(), await deposit()];
    await failOn('qiping.idempotency_key', `new.state = 'answered'`);
    expect([(await refund(key, { id, refundAmount: 50 })).status, await refunded(id)]).toEqual([500, 0]);
    await mend();
    expect([(await refund(key, { id, refundAmount: 50 })).status, await refunded(id)]).toEqual([200, 50]);
  });

  test('is remembered for seven days, and one without a key or with a bad one stores none', async () => {
    const [key, id] = [randomUUID(), await deposit()];
    const sweepAfter = async (days) => {
      await city.sql(`update qiping.idempotency_key set time = now() - $1 * interval '1 day'`, days);
      await removeExpiredKeys(city.runtime.database.sql);
    };
    await refund(key, { id, refundAmount: 50 });
    await sweepAfter(6.9);
    expect((await refund(key, { id, refundAmount: 1 })).status).toBe(409);
    await sweepAfter(7.1);
    await city.post('station', `${DEPOSIT}/refund`, { id, refundAmount: 1 });
    expect((await refund('k'.repeat(256), { id, refundAmount: 1 })).status).toBe(400);
    expect([await city.sql('select from qiping.idempotency_key'), await refunded(id)]).toEqual([[], 51]);
  });
});

test('a one-time password is told again to the same session alone, and is not stored in the clear', async () => {
  const key = randomUUID();
  const json = { loginCode: 'clerk', userName: '档案员', kind: 'station', role: 'station', stationId: 1 };
  const add = (init) => send(key, 'admin', '/api/samr/Auth/AddUser', json, init);
  const { body } = await add();
  expect((await add()).body).toEqual(body);
  const stored = await city.sql('select * from qiping.idempotency_key');
  const decoded = stored.flatMap(({ reply }) => reply.split('.').map((part) => atob(part)));
  for (const secret of [body.secrets[0].value, key])
    expect(JSON.stringify([stored, decoded])).not.toContain(secret);

  const token = await openSession(
    city.runtime.database.sql,
    await city.idOf('qiping.account', 'login_code', 'admin'),
    'browser',
  );
  expect((await add({ headers: { authorization: `Bearer ${token}` } })).body).toEqual({
    id: body.id,
    changed: 1,
    warnings: [{ Message: expect.stringContaining('重新生成') }],
  });
});

test('an import and a job are asked for once', async () => {
  const upload = (key, prefix, query = '') => {
    const body = new FormData();
    body.set('file', new Blob([csv(lines(prefix, 2))]), 'ledger.csv');
    return send(key, 'station', `/api/import/cylinder${query}`, undefined, { method: 'POST', body });
  };
  const [key, jobKey, exportKey] = times(3, () => randomUUID());
  const { body } = await upload(key, 'ONCE');
  expect([body.accepted, (await upload(key, 'ONCE')).body]).toEqual([2, body]);
  expect((await upload(key, 'OTHER')).body.code).toBe('alreadySaved');

  const before = (await city.sql('select from qiping.background_job')).length;
  const jobs = await Promise.all([
    ...times(3, () => upload(jobKey, 'JOB', '?isBackground=true')),
    ...times(3, () => send(exportKey, 'station', '/api/samr/Cylinder/list?isExport=true&isBackground=true')),
  ]);
  expect(map(uniqBy(map(jobs, 'body'), 'id'), 'kind')).toEqual(['import', 'export']);
  expect(await city.sql('select from qiping.background_job')).toHaveLength(before + 2);
});

test("a complaint is filed once by its header or its form's nonce, and a changed one is told so", async () => {
  const file = (content, nonce, headers = {}) =>
    city.call(null, '/complaint', {
      method: 'POST',
      redirect: 'manual',
      headers,
      body: new URLSearchParams({ cylinderBarcode: 'RETRIED', kind: 'damage', content, nonce }),
    });
  for (const [nonce, headers] of [['', { 'idempotency-key': randomUUID() }], ['a'.repeat(32)]]) {
    const [first, second] = [await file('漏气', nonce, headers), await file('漏气', nonce, headers)];
    expect([second.status, second.headers.get('location')]).toEqual([303, first.headers.get('location')]);
    const changed = await file('漏气严重', nonce, headers);
    expect([changed.status, String(changed.body)]).toEqual([
      409,
      expect.stringMatching(/已经保存[^]*漏气严重/),
    ]);
  }
  expect(await city.sql(`select from complaint where cylinder_barcode = 'RETRIED'`)).toHaveLength(2);
});

test("a plugin's route runs once, and after a crash is not run again", async () => {
  vi.spyOn(console, 'error').mockReturnValue();
  const order = (key, json) => send(key, 'station', '/api/shop/orders', json);
  const [key, crashKey] = times(2, () => randomUUID());
  expect((await order(key, { refuse: true })).status).toBe(400);
  const replies = await Promise.all(times(4, () => order(key, { item: 1 })));
  expect(map(replies, 'body')).toEqual(times(4, () => ({ number: 1 })));
  expect((await order(crashKey, { crash: true })).status).toBe(500);
  expect((await order(crashKey, { crash: true })).body.code).toBe('outcomeUnknown');
  expect(orders).toHaveLength(2);
});

describe('a bulk action', () => {
  async function complaints(count) {
    const rows = await city.sql(
      `insert into complaint (complaint_no, cylinder_barcode, kind, content, division_code, time, receipt_hash, state)
       select $1 || n, 'BULK', 'damage', '漏气', '110105', now(), $1 || n, 'filed' from generate_series(1, $2::int) n returning id`,
      randomUUID().slice(0, 8),
      count,
    );
    return map(rows, 'id');
  }
  const accept = (key, ids) => send(key, 'district', '/api/samr/Complaint/Accept', { ids });
  const accepted = async (ids) =>
    (await city.sql(`select from complaint where state = 'accepted' and id = any ($1::bigint[])`, ids))
      .length;

  test('that is cut off reports what it did, and its retry does the rest', async () => {
    const [key, ids] = [randomUUID(), await complaints(520)];
    await failOn('complaint', `new.id = ${ids[510]}`);
    const { body } = await accept(key, ids);
    expect([body.changed, body.interrupted.code, await accepted(ids)]).toEqual([500, 'internal', 500]);
    expect(countBy(body.results, ({ status, code }) => code ?? status)).toEqual({
      done: 500,
      interrupted: 20,
    });
    await mend();
    const retries = await Promise.all(times(3, () => accept(key, ids)));
    const whole = { changed: 520, results: ids.map((id) => ({ id, status: 'done' })) };
    expect([map(retries, 'body'), await accepted(ids)]).toEqual([[whole, whole, whole], 520]);
  });
});

test('the API document gives the header to writes and job requests, and not to sign-in', async () => {
  const { paths } = await city.get('station', '/api/openapi.json');
  const takesKey = ([path, method]) =>
    map(paths[path][method].parameters, '$ref').includes('#/components/parameters/IdempotencyKey');
  const calls = [
    [`${DEPOSIT}/refund`, 'post'],
    ['/api/import/cylinder', 'post'],
    ['/api/shop/orders', 'post'],
    ['/api/samr/Cylinder/list', 'get'],
    ['/api/samr/Auth/login', 'post'],
  ];
  expect(calls.map(takesKey)).toEqual([true, true, true, true, false]);
});
