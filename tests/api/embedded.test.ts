import { join } from 'node:path';
import { CompiledQuery } from 'kysely';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { openEmbedded } from '../../engine/server/database/embedded.ts';
import { useCopy } from '../support/city.ts';

describe.skipIf(process.env.DATABASE_URL)('the embedded database', () => {
  const copy = useCopy();
  let database;
  const first = async (text) => (await database.sql.executeQuery(CompiledQuery.raw(text))).rows[0];

  beforeAll(() => {
    vi.stubEnv('QIPING_FSYNC', undefined);
    vi.stubEnv('PGSSLNEGOTIATION', 'direct');
    vi.stubEnv('PGREPLICATION', 'true');
    vi.stubEnv('PGOPTIONS', '-c search_path=elsewhere');
    vi.stubEnv('PGCLIENT_ENCODING', 'GBK');
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    database = openEmbedded(join(copy.data, 'database'));
  });
  afterAll(async () => {
    await database.close();
    vi.useRealTimers();
    vi.unstubAllEnvs();
  });

  test('syncs its log by the one method that reaches the disk', async () => {
    expect(
      await first(`select current_setting('fsync') as fsync, current_setting('wal_sync_method') as method`),
    ).toEqual({ fsync: 'on', method: 'fsync' });
  });

  test('takes nothing from the variables that are meant for a PostgreSQL server', async () => {
    const text = `select $1::text as name, length($1), current_schema() as schema`;
    const { rows } = await database.sql.executeQuery(CompiledQuery.raw(text, ['气瓶']));
    expect(rows).toEqual([{ name: '气瓶', length: 2, schema: 'public' }]);
  });

  test('vacuums and makes a checkpoint by itself', async () => {
    await first('create table heap as select generate_series(1, 5000) as n');
    const { written } = await first('delete from heap; select pg_current_wal_lsn()::text as written');
    vi.advanceTimersByTime(3_600_000);
    await expect
      .poll(() =>
        first(
          `select pg_relation_size('heap') as bytes, redo_lsn > '${written}' as "isPast" from pg_control_checkpoint()`,
        ),
      )
      .toEqual({ bytes: 0, isPast: true });
  });
});
