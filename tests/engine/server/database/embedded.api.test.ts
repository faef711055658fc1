import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CompiledQuery, sql } from 'kysely';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { openEmbedded } from '../../../../engine/server/database/embedded.ts';
import { scratchFolder, useCopy } from '../../../support/city.ts';

describe.skipIf(process.env.DATABASE_URL)('the embedded database', () => {
  const [copy, damaged] = [useCopy(), useCopy()];
  const unfinished = join(scratchFolder(), 'database');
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

  test('refuses a recursion without end, and goes on', async () => {
    await first(
      'create function endless() returns int language plpgsql as $$ begin return endless(); end $$',
    );
    for (const text of ['select endless()', `select ${'1 + '.repeat(20_000)} 1`])
      await expect(first(text)).rejects.toThrow('stack depth limit exceeded');
    expect(await first('select 1 as n')).toEqual({ n: 1 });
  });

  test('starts after a kill, says why it cannot start, and that it has stopped once it is closed', async () => {
    const folder = join(damaged.data, 'database');
    // As a kill leaves it.
    writeFileSync(join(folder, 'postmaster.pid'), '');
    const sound = openEmbedded(folder);
    expect((await sql`select from cylinder limit 1`.execute(sound.sql)).rows).toHaveLength(1);
    await sound.close();
    await expect(sql`select 1`.execute(sound.sql)).rejects.toThrow();
    rmSync(join(folder, 'global/pg_control'));
    const broken = openEmbedded(folder);
    await expect(sql`select 1`.execute(broken.sql)).rejects.toThrow('global/pg_control');
    await broken.close();
  });

  test('is made anew where a first start was cut off', async () => {
    mkdirSync(join(unfinished, 'base/1'), { recursive: true });
    for (const file of ['PG_VERSION', 'base/1/1259']) writeFileSync(join(unfinished, file), '');
    const fresh = openEmbedded(unfinished);
    expect((await sql`select 1 as n`.execute(fresh.sql)).rows).toEqual([{ n: 1 }]);
    await fresh.close();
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
