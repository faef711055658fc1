import { sql } from 'kysely';
import { noop, times } from 'lodash-es';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { openPostgres } from '../../../../engine/server/database/postgres.ts';
import { cellsOf } from '../../../../engine/testing/export-checks.ts';
import { SUMMARY } from '../../../../plugins/cockpit/protocol.ts';
import { LIST, PUBLIC_LIST, smallDemo, useCity } from '../../../support/city.ts';
import { hasClusters, startCluster } from '../../../support/cluster.ts';
import { csv, lines } from '../../../support/ledger.ts';

const REPORT = '/api/data/Test/Makes';
const schemas = {
  'pages/Test/Makes.json': {
    kind: 'report',
    title: 'Makes',
    source: { entity: 'cylinder', groupBy: ['category'], measures: { total: { title: 'N', count: '*' } } },
    columns: { category: {}, total: {} },
    export: {},
    drill: 'GasCylinder/CylinderList',
  },
};

describe.runIf(hasClusters)('a PostgreSQL server and its replica', () => {
  let primary, replica, said;
  beforeAll(() => {
    said = vi.spyOn(console, 'warn').mockImplementation(noop);
    vi.spyOn(console, 'error').mockImplementation(noop);
  });
  afterAll(async () => {
    await Promise.all([primary?.remove(), replica?.remove()]);
    vi.restoreAllMocks();
  });
  const city = useCity({
    staysWhole: true,
    schemas,
    async fill(copy) {
      primary = await startCluster();
      copy.databaseUrl = primary.url;
      await smallDemo(copy);
      replica = await startCluster({ primary });
      // So long that a loaded machine does not use it up.
      Object.assign(copy, { replicaUrl: replica.url, replicaLag: 600 });
    },
  });

  const listed = async () => (await city.sql('select count(*) from cylinder'))[0].count;
  const counted = async () => (await city.get('admin', REPORT)).summary.total;
  const usesReplica = () => city.runtime.database.poolStats().usesReplica;
  const add = async (prefix) =>
    expect((await city.upload('station', csv(lines(prefix, 3)))).body.accepted).toBe(3);
  const onReplica = async ({ reader: db }) =>
    (await sql`select pg_is_in_recovery() as yes`.execute(db)).rows[0].yes;

  async function whilePaused(work) {
    await replica.sql('select pg_wal_replay_pause()');
    await expect.poll(() => replica.sql('select pg_get_wal_replay_pause_state()')).toBe('paused');
    await work().finally(() => replica.sql('select pg_wal_replay_resume()'));
  }

  test('a report, its rows, their exports and the cockpit read the replica, and lists the primary', async () => {
    await expect.poll(usesReplica).toBe(true);
    const read = async () => {
      const { list, summary } = await city.get('admin', REPORT);
      const drill = { DrillRow: list[0].key, DrillColumn: 'total' };
      return {
        total: summary.total,
        first: list[0].total,
        behind: (await city.get('admin', REPORT, drill)).totalCount,
        exported: cellsOf(await city.get('admin', REPORT, { ...drill, isExport: true })).length - 1,
        sheet: cellsOf(await city.get('admin', REPORT, { isExport: true }))
          .at(-1)
          .at(-1),
        cockpit: await city.get('city', `${SUMMARY}/Summary`),
      };
    };
    const before = await read();
    expect([before.behind, before.exported, before.sheet]).toEqual([
      before.first,
      before.first,
      before.total,
    ]);
    await whilePaused(async () => {
      await add('LAG');
      expect((await city.get('admin', LIST, { Barcode: 'LAG' })).totalCount).toBe(3);
      expect(await read()).toEqual(before);
    });
    await expect.poll(counted).toBe(before.total + 3);
    const after = await read();
    expect([after.behind, after.exported]).toEqual([before.first + 3, before.first + 3]);
    expect(after.cockpit).not.toEqual(before.cockpit);
  });

  test('a replica that lags is passed by until it has caught up', async () => {
    const database = await openPostgres(primary.url, { replicaUrl: replica.url, replicaLag: 2 });
    const isOnReplica = () => onReplica(database.withOptions({ isReport: true }));
    try {
      await expect.poll(isOnReplica).toBe(true);
      // A statement that is not declared as a read stays on the primary, even within a report.
      expect(await onReplica({ reader: database.withOptions({ isReport: true }).sql })).toBe(false);
      await whilePaused(async () => {
        await add('LATE');
        await expect.poll(isOnReplica).toBe(false);
        await expect.poll(() => said.mock.calls.flat().join()).toContain('It is behind');
      });
      await expect.poll(isOnReplica).toBe(true);
    } finally {
      await database.close();
    }
  });

  test('a server that is no standby is never used as one', async () => {
    const database = await openPostgres(primary.url, { replicaUrl: primary.url });
    expect([database.poolStats().usesReplica, said.mock.lastCall[0]]).toEqual([
      false,
      expect.stringContaining('not a standby'),
    ]);
    await database.close();
  });

  test('no report fails when the replica stops, not even a running one, and they return with it', async () => {
    const running = sql`select pg_sleep(100 * pg_is_in_recovery()::int), 1 as one`.execute(
      city.runtime.database.withOptions({ isReport: true }).reader,
    );
    await expect
      .poll(() => replica.sql("select count(*) from pg_stat_activity where wait_event = 'PgSleep'"))
      .toBe('1');
    await replica.stop('immediate');
    expect((await running).rows).toMatchObject([{ one: 1 }]);
    const before = await counted();
    await add('DOWN');
    expect([await counted(), usesReplica()]).toEqual([before + 3, false]);
    await replica.start();
    await expect.poll(usesReplica).toBe(true);
    await expect.poll(counted).toBe(before + 3);
  });

  test.each(['fast', 'immediate'])(
    'a stop of the primary (%s) gives 503s, and then all goes on',
    async (mode) => {
      const before = await listed();
      const locking = await city.runtime.database.sql.startTransaction().execute();
      await sql`lock table cylinder`.execute(locking);
      const inFlight = [city.call('admin', LIST), city.upload('station', csv(lines(`CUT${mode}`, 3)))];
      await expect
        .poll(() =>
          primary.sql(
            "select count(*) >= 2 and count(*) filter (where xact_start < query_start - interval '1 ms') > 0 from pg_stat_activity where wait_event_type = 'Lock'",
          ),
        )
        .toBe('t');
      await primary.stop(mode);
      await locking.rollback().execute().catch(noop);
      const later = [city.call('admin', REPORT), city.call(null, PUBLIC_LIST), city.call(null, '/healthz')];
      for (const { status, headers, body } of await Promise.all([...inFlight, ...later]))
        expect([status, headers.get('retry-after'), body]).toEqual([
          503,
          '5',
          { code: 'unavailable', Message: expect.stringContaining('数据库暂时不可用') },
        ]);
      await primary.start();
      for (const { status } of await Promise.all(times(10, () => city.call('admin', LIST))))
        expect(status).toBe(200);
      expect((await city.call(null, '/healthz')).status).toBe(200);
      await add(`CUT${mode}`);
      expect(await listed()).toBe(before + 3);
      await expect.poll(city.runtime.database.poolStats).toMatchObject({ busy: 0, waiting: 0 });
    },
  );
});
