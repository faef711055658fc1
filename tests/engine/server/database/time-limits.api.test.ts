import { sql } from 'kysely';
import { noop, times } from 'lodash-es';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { WEB_ROOT } from '../../../../app/assemble.ts';
import { runInTransaction } from '../../../../engine/server/audit-log.ts';
import { createServer } from '../../../../engine/server/http/server.ts';
import { forReport } from '../../../../engine/server/runtime.ts';
import { LIST, useCity } from '../../../support/city.ts';
import { queryReadOnly } from '../../../../engine/server/database/database.ts';

const isPostgres = Boolean(process.env.DATABASE_URL);
const arrived = [];
const ended = [];

/** A route that tells when it has begun and how it has ended. */
const route = (method, name, work) => ({
  method,
  path: `/api/trial/${name}`,
  access: 'signedIn',
  async handle(call) {
    arrived.push(call);
    await work(call).then(
      () => ended.push('done'),
      (error) => {
        ended.push(error.constructor.name);
        throw error;
      },
    );
    return {};
  },
});
const COUNT = sql`select count(*) from cylinder`;
const readCylinders = (context) => queryReadOnly(context, COUNT);
const note = ({ db }, text) => sql`insert into note values (${text})`.execute(db);
const steps = async (call) => {
  await note(call, 'first');
  await COUNT.execute(call.db);
  await note(call, 'second');
};

const city = useCity({
  plugin: {
    routes: [
      route('GET', 'read', readCylinders),
      route('GET', 'report', (call) => readCylinders(forReport(call))),
      route('GET', 'steps', steps),
      route('POST', 'write', async (call) => {
        await readCylinders(call);
        await runInTransaction(call, steps);
      }),
    ],
  },
});

let hasty;
beforeAll(async () => {
  await city.sql('create table note (text text)');
  await city.token('city');
  hasty = await createServer(city.runtime, { webRoot: WEB_ROOT, querySeconds: 0.3 });
  await hasty.listen({ port: 0, host: '127.0.0.1' });
});
afterAll(() => hasty.close());

const callHasty = async (url, init = {}) =>
  fetch(hasty.listeningOrigin + url, {
    ...init,
    headers: { authorization: `Bearer ${await city.token('city')}`, ...init.headers },
  });

/** Runs `meanwhile` while no statement can read the cylinders. */
async function whileLocked(meanwhile) {
  arrived.length = ended.length = 0;
  await city.runtime.database.sql.transaction().execute(async (db) => {
    await sql`lock table cylinder`.execute(db);
    await meanwhile();
  });
}

const blocked = async (seconds = 0) =>
  (
    await city.sql(
      `select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'
      and now() - query_start >= $1 * interval '1 second'`,
      seconds,
    )
  ).length;
const takeNotes = async () => (await city.sql('delete from note returning text')).map(({ text }) => text);

test('an aborted signal drops waiting statements and rolls a transaction back', async () => {
  const controller = new AbortController();
  const { sql: db } = city.runtime.database.withOptions({ signal: controller.signal });
  let waiting;
  const work = db.transaction().execute(async (transaction) => {
    await note({ db: transaction }, 'inside');
    waiting = sql`select pg_sleep(100)`.execute(db).catch((error) => error.message);
    await new Promise(setImmediate);
    controller.abort(new Error('enough'));
    // On the embedded database this would wait for ever behind the transaction.
    expect(await waiting).toBe('enough');
    await note({ db: transaction }, 'late');
  });
  await expect(work).rejects.toThrow('enough');
  expect(await takeNotes()).toEqual([]);
});

describe.runIf(isPostgres)('on PostgreSQL', () => {
  const asJson = { method: 'POST', body: '{}', headers: { 'content-type': 'application/json' } };

  test.each([[{}], [asJson]])('a list past the limit is stopped, and told what to do: %j', (init) =>
    whileLocked(async () => {
      const response = await callHasty(LIST, init);
      expect([response.status, await response.json()]).toEqual([
        504,
        { code: 'queryTimeout', Message: expect.stringMatching(/0.3 秒.*筛选条件/) },
      ]);
      await expect.poll(blocked).toBe(0);
    }),
  );

  test('the statements of a client that leaves are cancelled, and their connections serve on', async () => {
    await whileLocked(async () => {
      const leave = new AbortController();
      city.call('city', LIST, { signal: leave.signal }).catch(noop);
      await expect.poll(blocked).toBeGreaterThan(0);
      leave.abort();
      await expect.poll(blocked).toBe(0);
    });
    for (const { status } of await Promise.all(times(8, () => city.call('city', LIST))))
      expect(status).toBe(200);
  });

  test.each([
    ['POST', 'write'],
    ['GET', 'steps'],
  ])('a %s that writes outlasts both the limit and its client', async (method, name) => {
    await whileLocked(async () => {
      const leave = new AbortController();
      callHasty(`/api/trial/${name}`, { method, signal: leave.signal }).catch(noop);
      await expect.poll(() => blocked(0.5)).toBe(1);
      leave.abort();
      await expect.poll(() => arrived[0].reply.raw.destroyed).toBe(true);
    });
    await expect.poll(() => ended).toEqual(['done']);
    expect(await takeNotes()).toEqual(['first', 'second']);
  });

  test("a cursor has no limit, and a session's settings include no JIT", async () => {
    const rows = await city.runtime.database.withOptions({ readTimeout: 0.05 }).inSession(async (db) => {
      await sql`declare slow cursor with hold for select pg_sleep(0.2), current_setting('jit') as jit`.execute(
        db,
      );
      return sql`fetch all from slow`.execute(db).finally(() => sql`close slow`.execute(db));
    });
    expect(rows).toMatchObject({ rows: [{ jit: 'off' }] });
  });

  test('slow reports take a fifth of the pool, and all slow work leaves a fifth', async () => {
    const leave = new AbortController();
    const crowd = (method, name) =>
      times(25, () => city.call('city', `/api/trial/${name}`, { method, signal: leave.signal }).catch(noop));
    await whileLocked(async () => {
      crowd('GET', 'report');
      await expect.poll(() => arrived.length).toBe(25);
      await expect.poll(blocked).toBe(4);
      expect((await city.call('admin', '/api/samr/UnitManage/QueryDistrict')).status).toBe(200);
      crowd('GET', 'read');
      await expect.poll(() => arrived.length).toBe(50);
      await expect.poll(blocked).toBe(16);
      expect((await city.call('city', '/api/pages')).status).toBe(200);
      leave.abort();
      await expect.poll(() => ended).toEqual(times(50, () => 'ClientDisconnectedError'));
    });
    await expect.poll(city.runtime.database.poolStats).toMatchObject({ busy: 0, waiting: 0 });
  });

  test('one who waits too long for a quota is told that the server is busy', () =>
    whileLocked(async () => {
      const leave = new AbortController();
      const reports = city.runtime.database.withOptions({ isReport: true, signal: leave.signal });
      const slow = times(4, () => COUNT.execute(reports.reader).catch(noop));
      await expect.poll(blocked).toBe(4);
      await expect(
        sql`select 1`.execute(reports.withOptions({ acquireTimeout: 0.05 }).reader),
      ).rejects.toMatchObject({
        kind: 'busy',
      });
      leave.abort();
      await Promise.all(slow);
    }));
});
