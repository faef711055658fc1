/**
 * What an operator does to the stored city's database before it has been upgraded, on either kind of database.
 *
 * @module-tag soak
 */
import { join } from 'node:path';
import { sql } from 'kysely';
import { mapValues, omit, without } from 'lodash-es';
import { describe, expect, test } from 'vitest';
import { withRuntime } from '../../../app/commands/command.ts';
import { GAS_PLATFORM } from '../../../app/project.ts';
import { scratchFolder, useCopy } from '../../support/city.ts';
import { qiping } from '../../support/command.ts';
import { contentsOf, withStorage } from '../../support/database-contents.ts';
import { STORED, storeReleasedCity } from '../../support/released.ts';

const schemas = `${STORED}-schemas`;
const query = (copy, text) =>
  withStorage(copy, async ({ database }) => (await sql.raw(text).execute(database.sql)).rows);

/** These record when and in how many steps the later migrations ran, or are encrypted anew by each upgrade. */
const VARYING = [
  'qiping.migration',
  'qiping.revision',
  'cylinder_past',
  'data_issue',
  'qiping.account',
  'qiping.host',
  'partner',
];

async function upgrade(copy) {
  const { tables, shape, files } = await withRuntime({ ...copy, schemas }, contentsOf);
  return { counts: mapValues(tables, 'length'), rows: omit(tables, VARYING), shape, files };
}

describe('the upgrade gives the same city', () => {
  const [direct, stepwise, named] = [1, 2, 3].map(() => useCopy(storeReleasedCity));
  const restored = useCopy(() => {});
  const file = join(scratchFolder(), 'before.backup');
  let expected;

  test('as a backup that the new command made before it', async () => {
    expect(qiping(direct, 'backup', file).status).toBe(0);
    expect(await query(direct, `select from pg_namespace where nspname = 'qiping'`)).toEqual([]);
    expected = await upgrade(direct);
    expect(expected.counts).toMatchObject({ cylinder: 60, filling: 85, local_lift: 5 });

    expect(qiping(restored, 'restore', file, '--schemas', schemas, '--keep-tokens').status).toBe(0);
    // A restore ends sign-ins.
    const paths = ['counts', 'rows'].flatMap((part) => [
      [part, 'qiping.session'],
      [part, 'spent_ticket'],
    ]);
    expect(omit(await upgrade(restored), paths)).toEqual(omit(expected, paths));
  });

  test('if the optional modules are left out at first, and added later', async () => {
    const modules = without(GAS_PLATFORM.modules, 'insurance', 'vessels', 'supervision');
    const { tables } = await withRuntime(
      { ...stepwise, schemas, project: { ...GAS_PLATFORM, modules } },
      contentsOf,
    );
    expect(tables['qiping.migration'].length).toBeLessThan(expected.counts['qiping.migration']);
    expect(await upgrade(stepwise)).toEqual(expected);
  });

  // PostgreSQL's default search path starts with the user's name, and the deployment guide calls the user qiping.
  test.runIf(process.env.DATABASE_URL)('if the search path starts with qiping', async () => {
    await query(
      named,
      `do $$ begin execute format('alter database %I set search_path = qiping, public', current_database()); end $$`,
    );
    await upgrade(named);
    expect(await upgrade(named)).toEqual(expected);
  });
});

describe('a restore over it', () => {
  const copy = useCopy(storeReleasedCity);
  const restore = (...args) => qiping(copy, 'restore', `${STORED}.backup`, '--schemas', schemas, ...args);

  test('leaves it as the release stored it if it is refused', async () => {
    const before = await withStorage(copy, contentsOf);
    expect(restore().stderr).toContain('The database is not empty');
    expect(await withStorage(copy, contentsOf)).toEqual(before);
  });

  test('keeps a later password, a disabled account and the valid tokens', async () => {
    await query(copy, `update credential set hash = 'later' where account_id = 1`);
    await query(copy, `update account set is_valid = false where login_code = 'station'`);
    const { stdout } = restore('--force');
    expect(stdout).toContain('stay so: station.');
    expect(stdout).not.toContain('suspended');
    expect(await query(copy, 'select hash from qiping.credential where account_id = 1')).toEqual([
      { hash: 'later' },
    ]);
  });
});
