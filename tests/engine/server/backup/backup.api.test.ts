import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { sql } from 'kysely';
import { map, noop } from 'lodash-es';
import pg from 'pg';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { openStorage } from '../../../../app/assemble.ts';
import { modulesOf } from '../../../../app/project.ts';
import { writeArchive } from '../../../../engine/server/backup/archive.ts';
import { backUp } from '../../../../engine/server/backup/back-up.ts';
import { openBackup, restoreFrom } from '../../../../engine/server/backup/restore.ts';
import { migrate } from '../../../../engine/server/database/migrate.ts';
import { readMigrations } from '../../../../engine/server/database/migration-scripts.ts';
import { useAccounts } from '../../../support/accounts.ts';
import { scratchFolder, useCity, useCopy, writeSchemas } from '../../../support/city.ts';
import { qiping } from '../../../support/command.ts';
import { contentsOf, withStorage } from '../../../support/database-contents.ts';
import { moduleWith } from '../../../support/migrations.ts';
import { PDF, useOffice } from '../../../support/workflows.ts';
import { filled, fromNow, useScales } from '../../../support/filling-records.ts';

const isPostgres = Boolean(process.env.DATABASE_URL);
const scratch = scratchFolder();
const run = async ({ database }, text) => (await sql.raw(text).execute(database.sql)).rows;

afterEach(() => vi.restoreAllMocks());

/** What a folder's migration may make, and no entity does. */
const ODD = `
  create type mood as enum ('calm', 'cross');
  create table "odd/表" (
    id int generated always as identity primary key, twice int generated always as (id * 2) stored,
    parent int references "odd/表", "it's" text, raw json, bytes bytea, ratio float8, exact numeric, big bigint,
    span interval, time timestamptz, moods mood[], gone int);
  alter table "odd/表" drop gone;
  create table noted (id int, note text check (note <> ''));
  insert into noted values (-1, 'too old'), (0, 'deleted since');
  alter table noted add check (id >= 0) not valid;
  create function note() returns trigger language plpgsql as $$
    begin insert into noted values (new.id, 'added'); return null; end $$;
  create trigger note after insert on "odd/表" for each row execute function note();
  create trigger idle after insert on "odd/表" for each row execute function note();
  alter table "odd/表" disable trigger idle;
  create materialized view notes as select count(*) from noted;
  create sequence unused start 7;`;
const ODD_ROWS = `
  delete from noted where id = 0;
  insert into "odd/表" (parent, "it's", raw, bytes, ratio, exact, big, span, time, moods) values
    (2, e'𠀀"\\\\\\n\\t''', '{"b": 1,  "a": "\\u0000"}', '\\x00ff', 0.1::float8 + 0.2, 1.10, 9007199254740993,
      '-1 day 2 s', '2026-03-08 02:30:00.123456+08', '{calm,NULL}'),
    (1, '', 'null', '', 'NaN', null, null, null, 'infinity', '{}');
  insert into "odd/表" ("it's") select repeat('长', 2000) || n from generate_series(1, 1200) n;
  refresh materialized view notes;`;

/** The copy's database as that of an owner who is no superuser. */
function useOwner() {
  const [name, password] = [`qiping_test_${randomUUID().slice(0, 8)}`, randomUUID()];
  const administer = async (statement) => {
    const client = new pg.Client(process.env.DATABASE_URL);
    await client.connect();
    await client.query(statement).finally(() => client.end());
  };
  afterAll(() => isPostgres && administer(`drop role if exists ${name}`));
  return async (copy) => {
    if (!isPostgres) return;
    const url = new URL(copy.databaseUrl);
    await administer(
      `create role ${name} login password '${password}'; alter database ${url.pathname.slice(1)} owner to ${name}`,
    );
    copy.databaseUrl = Object.assign(url, { username: name, password }).href;
  };
}

describe('the demo city, with a folder of its own', () => {
  const file = join(scratch, 'city.backup');
  const folder = writeSchemas(join(scratch, 'schemas'), { 'migrations/0001-odd.sql': ODD });
  const source = useCopy();
  const giveToOwner = useOwner();
  let stored;
  const city = useCity({
    staysWhole: true,
    folder,
    async fill(copy) {
      stored = await withStorage(source, async (storage) => {
        await migrate(storage.database.sql, modulesOf({ schemas: folder }).map(readMigrations));
        await run(storage, ODD_ROWS);
        return contentsOf(storage);
      });
      expect(qiping(source, 'backup', file)).toMatchObject({ status: 0, stderr: '' });
      await giveToOwner(copy);
      expect(qiping(copy, 'restore', file, '--schemas', folder)).toMatchObject({
        status: 0,
        stderr: '',
      });
    },
  });
  const [accounts, office, scales] = [useAccounts(city), useOffice(city), useScales(city)];

  test('comes back with every row, sequence, key, trigger and file', async () => {
    expect([stored.tables.filling.length, stored.tables.noted.length]).toEqual([2400, 1203]);
    expect(await contentsOf(city.runtime)).toEqual(stored);
  });

  test.runIf(isPostgres)('comes back in the embedded database too', async () => {
    const copy = { data: join(scratch, 'embedded') };
    expect(qiping(copy, 'restore', file, '--schemas', folder).status).toBe(0);
    expect(await withStorage(copy, contentsOf)).toEqual(stored);
  });

  test('is a working site again', async () => {
    expect((await accounts.signIn('station')).stationCode).toBe('S0001');
    const [{ id, documents }] = await city.sql(
      `select * from amendment where documents <> '{}' and kind = 'scrap'`,
    );
    const { url } = await city.get('admin', '/api/pages/Register/Scrap');
    expect(await city.get('admin', url, { FileRow: id })).toEqual(
      readFileSync(join(source.data, 'files', documents[0])),
    );
    const { barcode } = await office.cylinder();
    expect(await scales.judge(filled(barcode, fromNow(-10)))).toEqual([]);
    expect(await city.sql(`select sum(row_count) from filling_rollup where span = 'month'`)).toEqual([
      { sum: 2401 },
    ]);
    await expect(city.sql('delete from qiping.audit_log')).rejects.toThrow('append-only');
  });

  test("is in a file that is its owner's alone, and that is not overwritten unasked", () => {
    const { mode, mtimeMs } = statSync(file);
    expect(mode & 0o777).toBe(0o600);
    expect(qiping(source, 'backup', file)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('--force'),
    });
    expect(statSync(file).mtimeMs).toBe(mtimeMs);
  });

  test('is not restored without its folder, and a mistyped data folder is not backed up', () => {
    const copy = { data: join(scratch, 'mistyped') };
    expect(qiping(copy, 'restore', file).stderr).toContain('needs the migration 0001-odd.sql');
    expect(qiping(copy, 'backup', `${file}2`).stderr).toContain('There is no database');
    expect([existsSync(copy.data), existsSync(`${file}2`)]).toEqual([false, false]);
  });
});

describe('a small package that gets new releases', () => {
  const FIRST = {
    '0001-first.sql': `create table qiping.installation (name text);
      create table maker (id serial primary key, name text); create table lift (maker_id int references maker);`,
  };
  const copy = useCopy(noop);
  let storage;
  let count = 0;
  const fresh = () => join(scratch, String(count++));
  const scripts = (release) => [moduleWith('base', release, true)];

  async function start(rows = 'select') {
    await run(storage, 'drop schema if exists public, qiping cascade; create schema public');
    await migrate(storage.database.sql, scripts(FIRST));
    await run(storage, rows);
  }
  async function backup(between = noop, path = fresh(), signal = undefined) {
    const fill = (add) =>
      backUp(storage.database.sql, storage.files, async (name, content) => {
        await between(name);
        await add(name, content);
      });
    await writeArchive(path, fill, signal);
    return path;
  }
  const restore = async (path, { release = FIRST, force = false } = {}) =>
    restoreFrom(await openBackup(path, scripts(release)), storage.database.sql, storage.files, force);
  const ACME = `insert into qiping.installation values ('x'); insert into maker (name) values ('Acme'); insert into lift values (1)`;
  const makers = async () => map(await run(storage, 'select name from maker order by id'), 'name');

  beforeAll(async () => void (storage = await openStorage(copy)));
  afterAll(() => storage.close());

  test('data is replaced only when asked, and then all of it', async () => {
    await start(ACME);
    const [path, before] = [await backup(), await contentsOf(storage)];
    await run(
      storage,
      `insert into maker (name) values ('Later'); create table later (); create schema pgboss`,
    );
    await expect(restore(path)).rejects.toThrow('add --force');
    expect(await makers()).toEqual(['Acme', 'Later']);
    await restore(path, { force: true });
    expect(await contentsOf(storage)).toEqual(before);
    expect(await run(storage, `select to_regnamespace('pgboss') as queues`)).toEqual([{ queues: null }]);
  });

  test("a database that was only migrated is empty, and one with somebody else's table is not", async () => {
    await start(ACME);
    const path = await backup();
    await start('create table theirs as select 1 as one');
    await expect(restore(path)).rejects.toThrow('theirs');
    await run(storage, 'drop schema qiping cascade');
    await expect(restore(path)).rejects.toThrow('not empty');
    expect(await run(storage, 'table theirs')).toEqual([{ one: 1 }]);
    await start();
    await restore(path);
    expect(await makers()).toEqual(['Acme']);
  });

  test("another schema's view, and a function where no table is, are not dropped unnoticed", async () => {
    await start(ACME);
    const path = await backup();
    await run(storage, 'create schema bi; create view bi.makers as table maker');
    await expect(restore(path, { force: true })).rejects.toThrow('bi.makers');
    expect(await run(storage, 'select name from bi.makers')).toEqual([{ name: 'Acme' }]);
    await run(
      storage,
      'drop schema bi, public, qiping cascade; create schema public; create function theirs() returns int return 1',
    );
    await expect(restore(path)).rejects.toThrow('its function public.theirs()');
  });

  test("an older release's rows are migrated on, and a later release's are refused", async () => {
    const release = {
      ...FIRST,
      '0002-loud.sql': 'update maker set name = upper(name); alter table lift rename to hoist',
    };
    await start(ACME);
    await restore(await backup(), { release, force: true });
    expect([await makers(), await run(storage, 'table hoist')]).toEqual([['ACME'], [{ maker_id: 1 }]]);
    await expect(restore(await backup(), { force: true })).rejects.toThrow(
      'later release (it has base/0002-loud.sql)',
    );
    const later = fresh();
    await writeArchive(later, (add) => add('manifest.json', '{ "format": "qiping-backup", "version": 3 }'));
    await expect(restore(later)).rejects.toThrow('later release (format 3)');
  });

  test('a restore that fails at its very end leaves the rows and the files as they were', async () => {
    await start(ACME);
    const [, gone] = [await storage.files.put(PDF, 'pdf'), await storage.files.put('gone', 'png')];
    const path = await backup();
    await storage.files.remove(gone);
    await run(storage, `insert into maker (name) values ('Later')`);
    const before = await contentsOf(storage);
    const release = { ...FIRST, '0002-wrong.sql': 'select 1 / 0' };
    await expect(restore(path, { release, force: true })).rejects.toThrow(
      /nothing was changed.*division by zero/,
    );
    expect(await contentsOf(storage)).toEqual(before);
  });

  test('a file that is cut short, altered or no backup is refused before the database is opened', async () => {
    await start(ACME);
    const whole = readFileSync(await backup());
    const plain = gunzipSync(whole);
    const places = Array.from({ length: 20 }, (_, index) =>
      Math.ceil(((index + 1) * (whole.length - 1)) / 20),
    );
    const spoilt = [
      ...[0, ...places].map((length) => whole.subarray(0, length)),
      ...places.map((place) => whole.map((byte, index) => (index === place ? byte ^ 0xff : byte))),
      gzipSync(Buffer.from(plain.toString('latin1').replace('Acme', 'Acne'), 'latin1')),
      gzipSync(plain.subarray(0, plain.lastIndexOf('checksum'))),
      gzipSync(''),
      PDF,
    ];
    const path = fresh();
    for (const bytes of spoilt) {
      writeFileSync(path, bytes);
      await expect(openBackup(path, scripts(FIRST))).rejects.toThrow('damaged, cut short or not a backup');
    }
  });

  test('a backup has no name until it is whole, and one that fails or is stopped leaves nothing', async () => {
    await start(ACME);
    const [folder, stop] = [fresh(), new AbortController()];
    const path = join(folder, 'backup');
    mkdirSync(folder);
    await backup(() => expect(existsSync(path)).toBe(false), path);
    const before = readFileSync(path);
    const atMaker = (deed) => (name) => name.includes('maker') && deed();
    await expect(
      backup(
        atMaker(() => Promise.reject(new Error('lost'))),
        path,
      ),
    ).rejects.toThrow('lost');
    await expect(
      backup(
        atMaker(() => stop.abort(new Error('stop'))),
        path,
        stop.signal,
      ),
    ).rejects.toThrow('stop');
    await expect(backup(noop, join(folder, 'none/backup'))).rejects.toThrow('ENOENT');
    expect([readdirSync(folder), readFileSync(path)]).toEqual([['backup'], before]);
  });

  test('what was added by hand keeps its values, and what cannot be kept is named', async () => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(noop);
    const key = `${'a'.repeat(64)}.png`;
    await start(`${ACME}; alter table maker add logo varchar(99) default '${key}'; create table copy as table maker;
      create schema other; create table other.one ()`);
    await restore(await backup(), { force: true });
    const row = { id: 1, name: 'Acme', logo: key };
    await run(storage, 'drop schema other cascade');
    expect(await run(storage, 'table maker union all table copy')).toEqual([row, row]);
    expect(warn.mock.calls.join('\n')).toMatch(
      /schema other.*\n.*such as a{64}.*\n.*copy \(id, name, logo\).*\n.*maker \(logo\)/,
    );
  });

  test.runIf(isPostgres)(
    'a backup is one moment of a database that is in use, which a restore refuses',
    async () => {
      await start(ACME);
      const { tables } = await contentsOf(storage);
      const path = await withStorage(copy, async (server) => {
        const write = () =>
          run(
            server,
            `with made as (insert into maker (name) values ('Later') returning id) insert into lift table made`,
          );
        const taken = await backup(write);
        await expect(restore(taken, { force: true })).rejects.toThrow('Stop every qiping server');
        return taken;
      });
      expect((await makers()).length).toBeGreaterThan(4);
      await vi.waitFor(() => restore(path, { force: true }), 15_000);
      expect((await contentsOf(storage)).tables).toEqual(tables);
    },
  );
});
