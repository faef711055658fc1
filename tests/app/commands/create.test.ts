/**
 * `qiping create`, and the commands in the project that it makes.
 *
 * @module-tag scenario
 */
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { readProject } from '../../../app/project-file.ts';
import { scratchFolder, writeSchemas } from '../../support/city.ts';
import { qiping, runOrThrow } from '../../support/command.ts';
import { contentsOf, withStorage } from '../../support/database-contents.ts';
import { findTraces } from '../../support/platform-traces.ts';

const parent = scratchFolder();

function create(name, ...options) {
  runOrThrow({ cwd: parent }, 'create', name, ...options);
  const cwd = join(parent, name);
  return { cwd, run: (...args) => runOrThrow({ cwd }, ...args) };
}

test('a new project is in English, and nothing that it prints or declares is of the platform', () => {
  const { cwd, run } = create('lending-desk', '--time-zone', 'Europe/Berlin');

  expect(JSON.parse(readFileSync(join(cwd, 'qiping.json'), 'utf8'))).toEqual({
    title: 'Lending desk',
    modules: ['core'],
    schemas: 'schemas',
    plugins: [],
    timeZone: 'Europe/Berlin',
    languages: ['en'],
  });
  expect(run('check', '--strict')).toMatch(/^\d+ pages, \d+ entities: 0 errors, 0 warnings\n$/);
  expect(run('job')).toBe('This project has no scheduled job.\n');
  run('types', 'types.d.ts');
  const [openapi, types] = [run('openapi'), readFileSync(join(cwd, 'types.d.ts'), 'utf8')];
  expect(JSON.parse(openapi).paths).toHaveProperty(['/api/data/Setting/Jobs']);
  expect(types).toContain('loginCode');
  expect(findTraces([run('--help'), openapi, types])).toEqual([]);
});

test.each(['de', 'zh'])('a project in %s alone gets no warning about translations', (language) => {
  const { run } = create(language, '--languages', language);
  run('new', 'entity', 'buch', 'titel:text=Titel', '--title', 'Bücher');
  expect(run('check', '--strict')).toContain('0 errors, 0 warnings');
});

describe('tables named like those of the framework and of SQL', () => {
  let cwd, run;
  beforeAll(() => {
    ({ cwd, run } = create('names'));
    for (const name of ['user', 'session']) run('new', 'entity', name, 'name');
    const fields = { name: { title: 'Name', type: 'text' } };
    writeSchemas(join(cwd, 'schemas'), {
      'entities/ledger.json': { title: 'Ledger', table: 'account', scope: { signedIn: 'all' }, fields },
      'samples/ledger.csv': 'name\nCash\nBank\n',
    });
    expect(run('migration', '--write', 'ledger')).toContain('create table "account"');
    run('new', 'page', 'Ledger/Ledgers', '--entity', 'ledger', '--editable');
  });

  test("pass the generated tests, as do the framework's own pages", () => {
    expect(run('smoke', '--demo', '--no-browser')).toMatch(/\n\d{3} passed, 0 failed, \d+ skipped\n$/);
  });

  test('are backed up and restored', async () => {
    run('demo');
    run('backup', 'names.backup');
    run('restore', 'names.backup', '--data', 'restored');

    const [saved, restored] = [
      await withStorage({ data: join(cwd, '.data') }, contentsOf),
      await withStorage({ data: join(cwd, 'restored') }, contentsOf),
    ];
    const own = Object.keys(saved.tables).filter((name) => !name.startsWith('qiping.'));
    expect(own.sort()).toEqual(['"user"', 'account', 'session']);
    expect(saved.tables.account).toEqual(['(1,Cash,1)', '(2,Bank,1)']);
    for (const name of [...own, 'qiping.account']) expect(restored.tables[name]).toEqual(saved.tables[name]);
    expect(findTraces(restored.tables)).toEqual([]);
  });
});

describe('bad input', () => {
  test.each([
    [
      ['--time-zone', 'Europe/Berlim'],
      '--time-zone: Unknown time zone "Europe/Berlim". Give an IANA name, such as Europe/Berlin.',
    ],
    [['--time-zone', 'CET'], '--time-zone: "CET" is an abbreviation.'],
    [['--languages', 'English'], '--languages: "English" is not a language tag.'],
    [['--languages', 'en,en'], '--languages: "en" is listed twice.'],
    [['--languages', ','], '--languages: List at least one language'],
  ])('create %j writes nothing', (options, message) => {
    const { status, stderr } = qiping({ cwd: parent }, 'create', 'refused', ...options);
    expect(stderr).toContain(message);
    expect([status, existsSync(join(parent, 'refused'))]).toEqual([1, false]);
  });

  test('a folder that has files is left alone', () => {
    const taken = writeSchemas(join(parent, 'taken'), { 'README.md': 'Mine' });
    expect(qiping({ cwd: parent }, 'create', 'taken').stderr).toContain('taken is not empty');
    expect(readFileSync(join(taken, 'README.md'), 'utf8')).toBe('Mine');
  });

  test.each([
    [{ timeZone: 'Mars/Olympus' }, 'qiping.json#/timeZone: Unknown time zone "Mars/Olympus".'],
    [{ timeZone: '' }, 'qiping.json#/timeZone: Unknown time zone "".'],
    [{ languages: [] }, 'qiping.json#/languages: List at least one language'],
    [{ languages: ['en_US'] }, 'qiping.json#/languages: "en_US" is not a language tag.'],
    [{ languages: 'en' }, 'qiping.json#/languages'],
    [{ modules: ['cor'] }, /qiping.json#\/modules\/0: .*"core"/],
    [{ plugins: ['./absent.mjs'] }, 'qiping.json#/plugins/0: There is no file'],
    [{ timezone: 'UTC' }, /"timeZone"/],
  ])('a qiping.json of %j says what to correct', (json, message) => {
    writeFileSync(join(parent, 'qiping.json'), JSON.stringify(json));
    expect(() => readProject(parent)).toThrow(message);
  });
});
