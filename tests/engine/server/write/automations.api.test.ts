import { map } from 'lodash-es';
import { Webhook } from 'standardwebhooks';
import { afterEach, describe, expect, onTestFinished, test } from 'vitest';
import { WEB_ROOT } from '../../../../app/assemble.ts';
import { operatorContext } from '../../../../app/install.ts';
import { dayOf, shiftDay } from '../../../../engine/schema/calendar.ts';
import { runInTransaction } from '../../../../engine/server/audit-log.ts';
import { runOutbox } from '../../../../engine/server/jobs/run-outbox.ts';
import { scheduledJobsOf } from '../../../../engine/server/jobs/scheduled-automations.ts';
import { runJob } from '../../../../engine/server/jobs/scheduled.ts';
import { readOutboxSettings } from '../../../../engine/server/outbox/outbox-settings.ts';
import { applyUpdates } from '../../../../engine/server/write/related-rows.ts';
import { createRow } from '../../../../engine/server/write/write-rows.ts';
import { smokeAutomations } from '../../../../engine/testing/writes/smoke-automations.ts';
import { useDeliveryProject } from '../../../support/automation-project.ts';
import { useMailReceiver, useWebhookReceiver, WEBHOOK_SECRET } from '../../../support/receivers.ts';

const TOLD = 'Order {name} is {state}, for {customerId.phone}, margin {margin}, remark {remark}';
const daily = { schedule: '0 7 * * *' };

const app = useDeliveryProject(
  {
    order: {
      withheld: {
        private: { when: { isPrivate: true }, fields: ['remark'], outside: { branch: 'courierId.branchId' } },
      },
      automations: {
        handOver: {
          title: 'Hand over',
          on: 'dispatch',
          forEach: 'lines',
          where: { quantity: { gt: 0 } },
          create: {
            entity: 'handOver',
            values: {
              crateId: { field: 'crateId' },
              lineId: { field: 'id' },
              fromId: { field: 'crateId.holderId' },
              time: 'now',
            },
          },
          set: {
            'crateId.holderId': { field: 'orderId.customerId' },
            'crateId.dueOn': { days: 7 },
            'crateId.stock': { field: 'stockLeft' },
          },
          clear: ['crateId.note'],
        },
        large: {
          on: ['create', 'update'],
          when: { total: { gte: 1000 } },
          once: true,
          notify: { roles: ['manager'], message: 'Order {name} is large: {total}' },
        },
        grave: { on: 'create', when: { remark: 'grave' }, set: { 'customerId.isStopped': true } },
        told: {
          on: 'create',
          when: { margin: 7 },
          notify: { to: ['customerId.branchId'], message: TOLD },
        },
        assigned: {
          on: 'update',
          changed: ['courierId'],
          notify: { to: ['courierId'], message: '{name} is yours' },
        },
        mailed: {
          title: 'Mail the branch',
          on: 'create',
          when: { margin: 8 },
          notify: { roles: ['branch'], message: TOLD, mail: true },
        },
        texted: {
          on: 'create',
          when: { margin: 9 },
          webhook: {
            to: 'sms',
            message: '{remark} for {customerId.phone}',
            fields: ['name', 'total'],
            reveal: ['customerId.phone'],
          },
        },
      },
    },
    crate: {
      automations: {
        imported: {
          on: 'create',
          when: { note: 'new' },
          set: { dueOn: { days: 30 } },
          notify: { roles: ['cleaner'], message: '{name} came' },
        },
        overdue: {
          on: daily,
          when: { dueOn: { lt: 'today' } },
          once: true,
          notify: { roles: ['cleaner'], message: '{name} is overdue' },
        },
        relabel: { title: 'Relabel', on: daily, when: { stock: 5 }, set: { note: { field: 'name' } } },
        count: { on: 'update', when: { note: 'count' }, set: { stock: { field: 'oneMore' } } },
        breed: {
          on: 'create',
          when: { note: 'breeds' },
          create: { entity: 'crate', values: { name: 'child', note: 'breeds' } },
        },
      },
    },
  },
  {
    'locales/de.json': {
      [TOLD]: 'Auftrag {name}: {state}, {customerId.phone}, {margin}, {remark}',
      Open: 'Offen',
    },
  },
);
const { ids } = app;

const order = async (values, login = 'north') => {
  const { status, body } = await app.act(login, 'Shop/Orders', 'add', {
    name: 'O',
    customerId: ids.ann,
    ...values,
  });
  expect({ status, ...body }).toMatchObject({ status: 200 });
  return body.id;
};
const edit = async (id, values) =>
  expect((await app.act('north', 'Shop/Orders', 'edit', { id, ...values })).status).toBe(200);
const inbox = async (login, headers = {}) => (await app.call(login, '/api/notifications', { headers })).body;
const messages = async (login, headers) => map((await inbox(login, headers)).list, 'message');
const run = (name) =>
  runJob(scheduledJobsOf(app.runtime.registry, app.runtime.schemas.catalog()).get(name), () =>
    operatorContext(app.runtime),
  );
const crate = async (id) =>
  (await app.sql('select holder_id, due_on::text, stock, note from crate where id = $1', id))[0];

afterEach(async () => {
  for (const table of ['notification', 'outbox_message']) await app.sql(`delete from qiping.${table}`);
});

describe('set and create', () => {
  test('a transition hands each line over and changes its crate, and the log says so', async () => {
    const [first, second, unused] = [
      await app.add('crate', { name: 'A', holderId: ids.bob, note: 'old' }),
      await app.add('crate', { name: 'B' }),
      await app.add('crate', { name: 'C' }),
    ];
    const lines = [first, second, unused].map((crateId) => ({
      crateId,
      quantity: crateId === unused ? 0 : 3,
    }));
    const id = await order({ lines });
    expect((await crate(first)).holder_id).toBe(ids.bob);

    await app.act('north', 'Shop/Orders', 'dispatch', { ids: [id] });
    const due = shiftDay(dayOf(new Date()), { days: 7 });
    expect(await crate(first)).toEqual({ holder_id: ids.ann, due_on: due, stock: 97, note: null });
    expect((await crate(unused)).holder_id).toBeNull();
    const handOvers = await app.sql(
      `select hand_over.crate_id, from_id, login, time > now() - interval '1 minute' as recent from hand_over
      join order_line on order_line.id = line_id where order_id = $1 order by 1`,
      id,
    );
    expect(handOvers).toEqual([
      { crate_id: first, from_id: ids.bob, login: 'north', recent: true },
      { crate_id: second, from_id: null, login: 'north', recent: true },
    ]);
    expect(
      await app.sql(
        `select login, deed from qiping.audit_log where entity = 'crate' and row_id = $1 and before is not null`,
        first,
      ),
    ).toEqual([{ login: 'north', deed: 'Hand over' }]);
  });

  test('lines that change the same row each see what the one before has written', async () => {
    const crateId = await app.add('crate', { name: 'D' });
    const lines = [10, 10, 5].map((quantity) => ({ crateId, quantity }));
    await app.act('north', 'Shop/Orders', 'dispatch', {
      ids: [await order({ lines }), await order({ lines })],
    });
    expect((await crate(crateId)).stock).toBe(50);
  });

  test('concurrent transitions lose no change to the row that they share', async () => {
    const crateId = await app.add('crate', { name: 'Shared' });
    const orders = [];
    for (const quantity of [1, 2, 3, 4]) orders.push(await order({ lines: [{ crateId, quantity }] }));
    await Promise.all(orders.map((id) => app.act('north', 'Shop/Orders', 'dispatch', { ids: [id] })));
    expect((await crate(crateId)).stock).toBe(90);
  });

  test('a value that does not fit refuses that row of a bulk action, and keeps nothing of it', async () => {
    const [low, full] = [
      await app.add('crate', { name: 'Low', stock: 1 }),
      await app.add('crate', { name: 'Full' }),
    ];
    const orders = [];
    for (const crateId of [low, full]) orders.push(await order({ lines: [{ crateId, quantity: 2 }] }));
    const { results } = (await app.act('north', 'Shop/Orders', 'dispatch', { ids: orders })).body;
    expect(results).toMatchObject([
      {
        status: 'refused',
        code: 'conflict',
        Message: expect.stringMatching(/^“Hand over” cannot save Crate Low: Stock/),
      },
      { status: 'done' },
    ]);
    expect(await app.sql('select from hand_over where crate_id = $1', low)).toEqual([]);
    expect(await app.sql('select state from orders where id = $1', orders[0])).toEqual([{ state: 'open' }]);
  });

  test("a plugin's save sets off an automation, which reaches through a ref", async () => {
    await app.add('order', { name: 'P', customerId: ids.bob, remark: 'grave' });
    expect(await app.sql('select name from customer where is_stopped')).toEqual([{ name: 'Bob' }]);
  });

  test("what a transition's effect changes does not count as that transition", async () => {
    const crateId = await app.add('crate', { name: 'Kept' });
    const id = await order({ lines: [{ crateId, quantity: 1 }] });
    const { rowActions } = app.runtime.schemas.catalog().pages.get('Shop/Orders');
    const action = rowActions.find(({ name }) => name === 'dispatch');
    await runInTransaction(operatorContext(app.runtime), (context) =>
      applyUpdates({ ...context, entity: action.entity, action }, [{ id, remark: 'next' }]),
    );
    expect((await crate(crateId)).stock).toBe(100);
  });

  test('a write that loses a deadlock is told to try again', async () => {
    await app.sql(`create function deadlock() returns trigger language plpgsql
      as 'begin raise deadlock_detected; end'`);
    await app.sql('create trigger deadlock before insert on crate execute function deadlock()');
    onTestFinished(() => app.sql('drop function deadlock cascade'));
    const { status, body } = await app.act('north', 'Shop/Crates', 'add', { name: 'Loser' });
    expect([status, body.code]).toEqual([503, 'unavailable']);
  });

  test('an import sets it off for the rows that meet the condition, and its preview for none', async () => {
    const body = new FormData();
    body.set('file', new Blob(['Name,Note\nI1,new\nI2,used\nI3,new']), 'crates.csv');
    expect((await app.call('north', '/api/import/crate?dryRun=true', { method: 'POST', body })).status).toBe(
      200,
    );
    expect(await messages('cleaner')).toEqual([]);
    expect((await app.call('north', '/api/import/crate', { method: 'POST', body })).body.accepted).toBe(3);
    expect(await messages('cleaner')).toEqual(['I3 came', 'I1 came']);
    expect(await app.sql(`select from crate where name like 'I_' and due_on is not null`)).toHaveLength(2);
  });

  test('a line that is saved on its own is an update of its order', async () => {
    const orderId = await order({ name: 'Grown', lines: [{ quantity: 1 }] });
    await app.add('orderLine', { orderId, quantity: 999 });
    expect(await messages('admin')).toEqual(['Order Grown is large: 1000']);
  });

  test('an automation is not set off by its own change', async () => {
    const id = await app.add('crate', { name: 'Counted', stock: 0 });
    await app.act('north', 'Shop/Crates', 'edit', { id, note: 'count' });
    expect((await crate(id)).stock).toBe(1);
  });

  test('a loop is cut at a depth of 8, and nothing is saved', async () => {
    const { status, body } = await app.act('north', 'Shop/Crates', 'add', { name: 'parent', note: 'breeds' });
    expect([status, body.Message]).toEqual([
      409,
      expect.stringMatching(/more than 8 .*crate.breed > crate.breed/),
    ]);
    expect(await app.sql(`select from crate where note = 'breeds'`)).toEqual([]);
  });
});

describe('notices', () => {
  test('a condition reads the total of the lines, and "once" waits until it has stopped holding', async () => {
    const id = await order({ name: 'Big', lines: [{ quantity: 600 }, { quantity: 400 }] });
    await edit(id, { lines: [{ quantity: 1001 }] });
    await edit(id, { lines: [{ quantity: 1 }] });
    await edit(id, { lines: [{ quantity: 2000 }] });
    expect(await messages('admin')).toEqual(['Order Big is large: 2000', 'Order Big is large: 1000']);
    expect(await messages('north')).toEqual([]);
  });

  test('only those who may see the row are told, and of no value that is hidden from them', async () => {
    await order({ name: '{margin}', margin: 7, courierId: ids.rider, remark: 'ring' });
    expect(await messages('north')).toEqual([
      'Order {margin} is Open, for 138****5678, margin 7, remark ring',
    ]);
    expect(await messages('rider')).toEqual([
      'Order {margin} is Open, for 138****5678, margin , remark ring',
    ]);
    expect(await messages('north', { 'accept-language': 'de' })).toEqual([
      'Auftrag {margin}: Offen, 138****5678, 7, ring',
    ]);
    // Another branch, a courier who is not assigned, a role without the page, and somebody who is not named.
    for (const login of ['south', 'rider2', 'cleaner', 'admin'])
      expect(await inbox(login)).toEqual({ totalCount: 0, unreadCount: 0, list: [] });
    expect(JSON.stringify(await app.sql('select * from qiping.notification'))).not.toContain('13812345678');
  });

  test('a withheld value is left out', async () => {
    await order({ margin: 7, isPrivate: true, remark: 'secret' });
    expect(await messages('north')).toEqual(['Order O is Open, for 138****5678, margin 7, remark ']);
  });

  test('the assigned courier is told, until the order is no longer theirs', async () => {
    const id = await order({ name: 'Trip' });
    await edit(id, { courierId: ids.rider });
    await edit(id, { remark: 'no news' });
    expect(await messages('rider')).toEqual(['Trip is yours']);
    await edit(id, { courierId: ids.rider2 });
    expect([await messages('rider'), await messages('rider2')]).toEqual([[], ['Trip is yours']]);
  });

  test('a notice links to its row, and each user marks their own as read', async () => {
    await order({ margin: 7, courierId: ids.rider });
    const id = await order({ margin: 7, courierId: ids.rider });
    const [notice] = (await inbox('north')).list;
    expect(notice).toMatchObject({ url: `/Shop/Orders?OnlyRow=${id}&Open=view`, isRead: false });
    expect(await app.get('north', '/api/data/Shop/Orders', { OnlyRow: id })).toMatchObject({
      totalCount: 1,
      list: [{ id }],
    });
    expect((await app.get('south', '/api/data/Shop/Orders', { OnlyRow: id })).totalCount).toBe(0);

    const mark = (login, json) => app.post(login, '/api/notifications/read', json);
    expect(await mark('south', { id: notice.id })).toEqual({ changed: 0 });
    expect(await mark('north', { id: notice.id })).toEqual({ changed: 1 });
    expect(await inbox('north')).toMatchObject({
      totalCount: 2,
      unreadCount: 1,
      list: [{ isRead: true }, { isRead: false }],
    });
    expect(await mark('rider', {})).toEqual({ changed: 2 });
    expect(
      (await app.get('north', '/api/notifications', { PageIndex: 2, CountPerPage: 1 })).list,
    ).toMatchObject([{ isRead: false }]);
    expect((await app.call('north', '/api/notifications/read', { json: { id: 'x' } })).status).toBe(400);
    expect((await app.call(null, '/api/notifications')).status).toBe(401);
  });
});

describe('schedules', () => {
  test('each overdue row is told of once, and again after it has been in order', async () => {
    const id = await app.add('crate', { name: 'Late', dueOn: '2020-01-01' });
    expect([await run('crate.overdue'), await run('crate.overdue')]).toEqual([
      'Rows handled: 1',
      'Rows handled: 0',
    ]);
    for (const dueOn of ['2999-01-01', '2020-01-01']) {
      await app.act('north', 'Shop/Crates', 'edit', { id, dueOn });
      await run('crate.overdue');
    }
    expect(await messages('cleaner')).toEqual(['Late is overdue', 'Late is overdue']);
  });

  test('a refused row does not hold up the others, and without "once" every run takes all', async () => {
    for (const name of ['R1', 'A name that is too long', 'R2']) await app.add('crate', { name, stock: 5 });
    for (const outcome of [await run('crate.relabel'), await run('crate.relabel')])
      expect(outcome).toMatch(/^Rows handled: 2. Refused: 1, such as: “Relabel” cannot save/);
    expect(map(await app.sql('select note from crate where stock = 5 order by id'), 'note')).toEqual([
      'R1',
      null,
      'R2',
    ]);
  });
});

test('smoke runs the schedules and follows the notices, and leaves nothing behind', async () => {
  await order({ courierId: ids.rider, lines: [{ quantity: 1 }] });
  await app.add('crate', { name: 'Smoke', dueOn: '2020-01-01' });
  const users = [];
  for (const login of ['admin', 'north', 'rider'])
    users.push(await app.runtime.registry.findCaller(app.runtime, login));
  const pages = [...app.runtime.schemas.catalog().pages.values()];
  const results = [
    ...(await smokeAutomations(operatorContext(app.runtime), WEB_ROOT, users, pages)).values(),
  ].flat();
  expect(results).toEqual(
    expect.arrayContaining([
      { name: 'automation crate.overdue runs', outcome: 'passed' },
      { name: 'automation order.assigned notifies, with a link to the row', outcome: 'passed' },
      // Only cleaners are told, and none is among the users.
      expect.objectContaining({
        name: 'automation crate.imported notifies, with a link to the row',
        outcome: 'skipped',
      }),
    ]),
  );
  expect(map(results, 'outcome')).not.toContain('failed');
  expect(await app.sql('select from qiping.notification')).toEqual([]);
});

describe('the outbox', () => {
  const [smtp, hook] = [useMailReceiver(), useWebhookReceiver()];
  const mailEnv = () => ({ QIPING_SMTP_URL: smtp.url, QIPING_MAIL_FROM: 'Shop <shop@example.test>' });
  const hookEnv = () => ({
    QIPING_WEBHOOK_SMS_URL: `${hook.url}/sms?token=hush`,
    QIPING_WEBHOOK_SMS_SECRET: WEBHOOK_SECRET,
  });
  const outbox = async () => (await app.get('admin', '/api/data/Setting/Outbox')).list;
  const setAddress = (login, address) =>
    app.sql('update qiping.account set notification_email = $2 where login_code = $1', login, address);

  /** Runs the outbox as a server with these variables would, until its page shows these rows. */
  async function sendUntil(env, rows) {
    const stop = new AbortController();
    const contextOf = () => operatorContext(app.runtime);
    const running = runOutbox({ contextOf, signal: stop.signal, outbox: readOutboxSettings(env) });
    try {
      await expect.poll(outbox, { timeout: 20_000 }).toMatchObject(rows);
    } finally {
      stop.abort();
      await running;
    }
  }

  afterEach(() => {
    smtp.mails.length = hook.calls.length = 0;
    hook.answer = (response) => response.end();
    return app.sql('update qiping.account set notification_email = null');
  });

  test("each reader is mailed their own text, and a user's text stays text", async () => {
    for (const login of ['north', 'rider', 'south']) await setAddress(login, `${login}@example.test`);
    await inbox('north', { 'accept-language': 'de-AT' });
    const remark = '<b>x</b>\nBcc: spy@example.test\n.\nQUIT';
    await order({ margin: 8, courierId: ids.rider, remark });
    await sendUntil(mailEnv(), [{ state: 'sent', title: 'Mail the branch' }, { state: 'sent' }]);
    const mails = smtp.mails.toSorted((a, b) => a.recipients[0].localeCompare(b.recipients[0]));
    expect(map(mails, 'recipients')).toEqual([['north@example.test'], ['rider@example.test']]);
    expect(mails.map(({ text }) => text.trim())).toEqual([
      `Auftrag O: Offen, 138****5678, 8, ${remark}`,
      `Order O is Open, for 138****5678, margin , remark ${remark}`,
    ]);
    expect(mails[0]).toMatchObject({
      html: false,
      subject: expect.stringMatching(/8, <b>x<\/b> Bcc: spy@example.test . QUIT$/),
    });
    expect(mails[0].headers.has('bcc')).toBe(false);
  });

  test('a rejected address fails at once, and a retry goes to the corrected one', async () => {
    await setAddress('north', 'unknown@example.test');
    await order({ margin: 8 });
    await sendUntil(mailEnv(), [{ state: 'failed', recipient: 'north', cause: 'SMTP 550 EENVELOPE' }]);
    await setAddress('north', 'north@example.test');
    const retry = async (login) =>
      app.act(login, 'Setting/Outbox', 'retry', { ids: map(await outbox(), 'id') });
    expect((await retry('north')).status).toBe(403);
    expect((await retry('admin')).body.changed).toBe(1);
    await sendUntil(mailEnv(), [{ state: 'sent', cause: null }]);
    expect(map(smtp.mails, 'recipients')).toEqual([['north@example.test']]);
  });

  test('a password is not sent to a mail server without TLS', async () => {
    await setAddress('north', 'north@example.test');
    await order({ margin: 8 });
    const env = { ...mailEnv(), QIPING_SMTP_URL: smtp.url.replace('//', '//shop:hush@') };
    await sendUntil(env, [{ cause: expect.stringContaining('ETLS') }]);
    expect([smtp.passwords, smtp.mails]).toEqual([[], []]);
  });

  test('a webhook is signed, reveals only what it names, and logs that', async () => {
    const remark = '","admin":true,"x":"{name}';
    const id = await order({ margin: 9, remark, lines: [{ quantity: 2 }] });
    await sendUntil(hookEnv(), [{ state: 'sent', attempts: 1, rowId: id }]);
    const [{ body, headers }] = hook.calls;
    expect(new Webhook(WEBHOOK_SECRET).verify(body, headers)).toEqual({
      type: 'order.texted',
      timestamp: expect.any(String),
      message: `${remark} for 138****5678`,
      data: { id, name: 'O', total: 2, 'customerId.phone': '13812345678' },
    });
    expect(
      await app.sql(`select login from qiping.audit_log where category = 'reveal' and row_id = $1`, id),
    ).toEqual([{ login: 'north' }]);
    expect(await app.sql('select payload from qiping.outbox_message')).toEqual([{ payload: null }]);
  });

  test('a redirect is not followed, and the eighth failed attempt is the last', async () => {
    hook.answer = (response) => response.writeHead(307, { location: `${hook.url}/elsewhere` }).end();
    await order({ margin: 9 });
    await sendUntil(hookEnv(), [{ state: 'waiting', attempts: 1, cause: 'HTTP 307' }]);
    await app.sql('update qiping.outbox_message set attempts = 7, next_time = now()');
    await sendUntil(hookEnv(), [{ state: 'failed', attempts: 8, cause: 'HTTP 307' }]);
    expect(map(hook.calls, 'path')).toEqual(['/sms?token=hush', '/sms?token=hush']);
    expect(hook.calls[1].headers['webhook-id']).toBe(hook.calls[0].headers['webhook-id']);
  });

  test('with nothing configured, nothing is called and the page says why', async () => {
    await order({ margin: 9 });
    await sendUntil({}, [{ state: 'failed', cause: 'The server has no address for this' }]);
    expect(hook.calls).toEqual([]);
  });

  test('a write that is rolled back leaves no message', async () => {
    const context = operatorContext(app.runtime);
    const write = runInTransaction(context, async (transaction) => {
      await createRow(transaction, 'order', { name: 'Gone', customerId: ids.ann, margin: 9 });
      throw new Error('refused');
    });
    await expect(write).rejects.toThrow('refused');
    expect(await outbox()).toEqual([]);
  });

  test('old notices and old sent messages are swept, and recent failures are kept', async () => {
    for (const margin of [7, 7, 9, 9]) await order({ margin });
    await app.sql(
      `update qiping.notification set time = now() - interval '91 days' where id = (select min(id) from qiping.notification)`,
    );
    await app.sql(
      `update qiping.outbox_message set end_time = now() - interval '8 days', state = case id % 2 when 0 then 'sent' else 'failed' end`,
    );
    await sendUntil({}, [{ state: 'failed' }]);
    expect((await inbox('north')).totalCount).toBe(1);
  });
});
