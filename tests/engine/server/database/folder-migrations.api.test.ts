/** A --schemas folder's migrations, beside a small package that gets new releases. */
import { sql } from 'kysely';
import { map } from 'lodash-es';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { entitiesOf } from '../../../../app/assemble.ts';
import { openEmbedded } from '../../../../engine/server/database/embedded.ts';
import { migrate } from '../../../../engine/server/database/migrate.ts';
import { readBuiltInMigrations } from '../../../../engine/server/database/migration-scripts.ts';
import { openPostgres } from '../../../../engine/server/database/postgres.ts';
import { findDrift } from '../../../../engine/server/database/tables.ts';
import { moduleWith } from '../../../support/migrations.ts';
import { schemasWith } from '../../../support/schemas.ts';
import { createDatabase } from '../../../support/scratch-database.ts';

let database, server;

const run = async (text) => (await sql.raw(text).execute(database.sql)).rows;
const empty = () => run('drop schema if exists public, qiping cascade; create schema public');
const start = async (release, own) =>
  map(
    await migrate(database.sql, [
      moduleWith('base', release, true),
      ...(own ? [moduleWith('local', own)] : []),
    ]),
    'name',
  );

beforeAll(async () => {
  server = await createDatabase();
  database = server ? await openPostgres(server.url) : openEmbedded();
});
beforeEach(empty);
afterAll(async () => {
  await database.close();
  await server?.drop();
});

const RELEASE = { '0001-makers.sql': `create table maker (name text); insert into maker values ('Acme');` };
const OWN = {
  '0001-seal.sql': `-- after: base/0001-makers.sql\nalter table maker add column seal text;\nupdate maker set seal = left(name, 1);`,
};

test('an upgrade leaves them working, on the old database and on a new one', async () => {
  const own = {
    ...OWN,
    '0002-lifts.sql': '-- after: base/0001-makers.sql\ncreate table lift as table maker;',
  };
  // The same number and name as the folder's, and the table that the folder's scripts name is gone.
  const upgraded = { ...RELEASE, '0002-lifts.sql': 'alter table maker rename to vendor;' };
  const rows = () => run('select * from vendor union all select * from lift');
  const expected = Array(2).fill({ name: 'Acme', seal: 'A' });
  await start(RELEASE, own);
  await start(upgraded, own);
  expect(await rows()).toEqual(expected);
  await empty();
  await start(upgraded, own);
  expect(await rows()).toEqual(expected);
});

test('they keep their order, and one that names no place comes last', async () => {
  const note = (text) => `insert into maker values ('${text}');`;
  await start(
    { ...RELEASE, '0002-b.sql': note('b'), '0003-d.sql': note('d') },
    {
      '0001-c.sql': `-- after: base/0002-b.sql\n${note('c1')}`,
      '0002-c.sql': `-- after: base/0001-makers.sql\n${note('c2')}`,
      '0003-e.sql': note('e'),
    },
  );
  expect(map(await run('table maker'), 'name')).toEqual(['Acme', 'b', 'c1', 'c2', 'd', 'e']);
});

test.each([
  ['column', 'alter table maker add column seal integer;', 'alter table maker rename seal to own_seal;'],
  ['table', 'create table lift ();', 'alter table lift rename to own_lift;'],
])(
  'a later built-in %s of the same name changes nothing, and the advice resolves it',
  async (_, later, way) => {
    const own = { ...OWN, '0002-lifts.sql': '-- after: base/0001-makers.sql\ncreate table lift ();' };
    const upgraded = { ...RELEASE, '0002-later.sql': later };
    await start(RELEASE, own);
    const { message } = await start(upgraded, own).catch((error) => error);
    expect(message).toMatch(/0002-later.sql failed, so the database is as it was: .* already exists/);
    const mended = { ...own, '0003-make-way.sql': `${message.split('\n').at(-1)}\n${way}` };
    await start(upgraded, mended);
    const kept = await run('table maker');
    await empty();
    await start(upgraded, mended);
    expect([Object.values(kept[0]).slice(0, 2), await run('table maker')]).toEqual([['Acme', 'A'], kept]);
  },
);

test('without the folder the database opens and upgrades, and what is absent is named', async () => {
  await start(RELEASE, OWN);
  const upgraded = { ...RELEASE, '0002-more.sql': `insert into maker values ('Bolt');` };
  expect([await start(upgraded), await start(upgraded, OWN)]).toEqual([['0001-seal.sql'], []]);
  expect(map(await run('table maker'), 'seal')).toEqual(['A', null]);
});

test('a byte-order mark and CRLF are no edit', async () => {
  await start(RELEASE, OWN);
  const windows = `\ufeff${OWN['0001-seal.sql'].replaceAll('\n', '\r\n')}\r\n`;
  expect(await start(RELEASE, { '0001-seal.sql': windows })).toEqual([]);
});

test.each([
  [{ ...OWN, '0002-a.sql': 'delete from maker;', '0003-b.sql': 'selct 1;' }, /0003-b.sql failed.*"selct"/],
  [{ '0001-seal.sql': 'delete from maker;' }, /0001-seal.sql has been edited/],
  [{ '0001-other.sql': 'delete from maker;' }, /has run 0001-seal.sql, which is not beside .*0001-other/],
  [{ ...OWN, '2-more.sql': 'delete from maker;' }, /2-more.sql would never run/],
  [{ ...OWN, '0002-a.sql': 'begin;\ndelete from maker;\nCOMMIT;' }, /0002-a.sql ends the transaction/],
  [{ ...OWN, '0002-a.sql': '-- after: base/0009-next.sql\ndelete from maker;' }, /0009-next.sql.*Upgrade/],
])('%j is refused, and nothing is lost', async (own, cause) => {
  await start(RELEASE, OWN);
  await expect(start(RELEASE, own)).rejects.toThrow(cause);
  expect(await run('table maker')).toEqual([{ name: 'Acme', seal: 'A' }]);
  expect(await start(RELEASE, OWN)).toEqual([]);
});

test("a required field of a region or a folder leaves the shared table open to others' rows", async () => {
  const required = (more) => ({ title: 'Extra', type: 'text', required: true, ...more });
  const vendors = (files) => entitiesOf(schemasWith(files)).filter(({ name }) => name === 'vendor');
  const regional = { 'regions/440900/entities/vendor.json': { fields: { permit: required() } } };
  const everywhere = {
    ...regional,
    'entities/vendor.json': { fields: { city: required(), grade: required({ default: "it's\\" }) } },
  };
  const apply = async (files, options) =>
    run((await findDrift(database.sql, vendors(files), options)).statements.join('\n'));
  const add = (name) => run(`insert into vendor (vendor_name, needs_review) values ('${name}', false)`);
  await apply(regional);
  await add('before');
  await apply(everywhere, { mayAddNotNull: false });
  await add('after');
  expect(await run('select permit, city, grade from vendor order by id')).toEqual([
    { permit: null, city: null, grade: "it's\\" },
    { permit: null, city: null, grade: null },
  ]);
  expect((await findDrift(database.sql, vendors(everywhere), { mayAddNotNull: false })).statements).toEqual(
    [],
  );
});

test('a required field that is removed gets a draft that lets its column be empty', async () => {
  const pumps = (fields) =>
    entitiesOf(
      schemasWith({ 'entities/pump.json': { title: 'Pump', table: 'pump', scope: {}, fields } }),
    ).filter(({ name }) => name === 'pump');
  const [model, code] = [
    { title: 'Model', type: 'text' },
    { title: 'Code', type: 'code', required: true },
  ];
  await run((await findDrift(database.sql, pumps({ model, code }))).statements.join('\n'));
  await run((await findDrift(database.sql, pumps({ model }))).dropNotNullStatements.join('\n'));
  expect(await run(`insert into pump (model) values ('A') returning code`)).toEqual([{ code: null }]);
});

test('no built-in migration takes a name that starts with local_', () => {
  expect(
    readBuiltInMigrations()
      .flatMap(({ scripts }) => scripts)
      .filter(({ text }) => /\blocal_/i.test(text)),
  ).toEqual([]);
});
