/** Entities that are only JSON: the example of lifts, and boilers that `qiping new entity` adds to it. */
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { map } from 'lodash-es';
import { beforeAll, expect, test } from 'vitest';
import { withRuntime } from '../../../app/commands/command.ts';
import { addSamples } from '../../../app/demo/samples.ts';
import { prepareTables } from '../../../app/tables.ts';
import { entitiesOf } from '../../../app/assemble.ts';
import {
  button,
  choose,
  column,
  dialog,
  exported,
  fillIn,
  row,
  sees,
  start,
  useBrowser,
} from '../../support/browser.ts';
import { scratchFolder, useCity, useCopy, writeSchemas } from '../../support/city.ts';
import { qiping } from '../../support/command.ts';
import { schemasWith } from '../../support/schemas.ts';

const BOILERS = '/api/data/Boiler/BoilerList';
const FIELDS =
  'code:code=锅炉编号 name fuel:enum:gas,coal power:decimal tubes:integer sealed:boolean made:month checked:day lit:instant vendorId:ref';

const folder = join(scratchFolder(), 'schemas');
let created;
beforeAll(() => {
  cpSync('tests/samples/lifts', folder, { recursive: true });
  const options = ['--scope', 'station', '--roles', 'regulator,station', '--schemas', folder];
  created = qiping({}, 'new', 'entity', 'boiler', ...FIELDS.split(' '), ...options);
});
const city = useCity({ folder });
const copy = useCopy();
const { open } = useBrowser(city);
beforeAll(() => addSamples(city.runtime));

const codes = async (login, url) => map((await city.get(login, url)).list, 'code').sort();

test("its migration follows the example's, and makes only its own table", () => {
  expect(created).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('qiping smoke Boiler/BoilerList'),
  });
  const draft = readFileSync(join(folder, 'migrations/0002-boiler.sql'), 'utf8');
  expect(draft.match(/^-- after: core|create table \S+/g)).toEqual([
    expect.stringContaining('after'),
    'create table "local_boiler"',
  ]);
});

test('the generated tests of all four pages pass on the sample rows', async () => {
  await withRuntime({ ...copy, schemas: folder }, addSamples);
  const pages = ['Lifts/LiftList', 'Lifts/FaultList', 'Lifts/FaultSummary', 'Boiler/BoilerList'];
  const { status, stdout } = qiping(copy, 'smoke', ...pages, '--schemas', folder);
  expect(stdout.match(/^Lifts\/\w+ +\d\d passed, 0 failed, 0 skipped/gm), stdout).toHaveLength(3);
  // The database is the user's, so no form is submitted on it.
  expect(stdout).not.toContain('Forms and transitions');
  expect(status, stdout).toBe(0);
});

test('each caller gets the rows of their scope', async () => {
  expect(await codes('station', BOILERS)).toEqual(['C001', 'C003', 'C005']);
  expect(await codes('station2', BOILERS)).toEqual(['C002', 'C004', 'C006']);
  expect(await codes('district', '/api/data/Lifts/LiftList')).toEqual(['L-101', 'L-102', 'L-103']);
  expect((await city.call('inspector', BOILERS)).status).toBe(403);
  const stationId = await city.idOf('station', 'station_code', 'S0002');
  const { status } = await city.call('station', '/api/actions/Boiler/BoilerList/add', {
    json: { code: 'X', stationId },
  });
  expect([status >= 400 && status < 500, await codes('city', BOILERS)]).toEqual([
    true,
    expect.not.arrayContaining(['X']),
  ]);
});

test('a station adds, edits, deletes, imports and exports', async () => {
  const page = await open('station', '/Boiler/BoilerList');
  const submit = async (name = '提交') => {
    await button(dialog(page), name).click();
    await dialog(page).waitFor({ state: 'hidden' });
  };
  await button(page, '新增').click();
  await fillIn(dialog(page), { 锅炉编号: 'B-7', Power: '2.8' });
  await choose(page, dialog(page), 'Fuel', 'Coal');
  await submit();
  await start(page, 'B-7', '编辑');
  await fillIn(dialog(page), { Name: 'Bathhouse' });
  await submit();
  await sees(row(page, 'B-7'), 'Bathhouse');
  await start(page, 'C001', '删除');
  await submit('确定');

  const body = new FormData();
  body.set(
    'file',
    new Blob(['锅炉编号,Fuel,Made\nB-8,Gas,2024年3月\nB-9,Peat,\nB-7,Coal,\n']),
    'boilers.csv',
  );
  expect((await city.call('station', '/api/import/boiler', { method: 'POST', body })).body).toMatchObject({
    accepted: 1,
    unchanged: 1,
    rejected: [{ row: 3, column: 'Fuel' }],
  });
  await page.reload();
  await expect.poll(() => column(page, '锅炉编号')).toEqual(['B-8', 'B-7', 'C005', 'C003']);
  const { cells } = await exported(page);
  expect(cells.slice(0, 3).map((line) => line.slice(0, 3))).toEqual([
    ['锅炉编号', 'Name', 'Fuel'],
    ['B-8', '', 'Gas'],
    ['B-7', 'Bathhouse', 'Coal'],
  ]);
});

test('an export imports again, and a file names a district that its form would offer', async () => {
  const upload = async (content) => {
    const body = new FormData();
    body.set('file', new Blob([content]), 'lifts');
    return (await city.call('city', '/api/import/lift?dryRun=true', { method: 'POST', body })).body;
  };
  const workbook = await city.get('city', '/api/data/Lifts/LiftList', { isExport: true });
  expect(await upload(workbook)).toMatchObject({ accepted: 0, unchanged: 5, rejected: [] });
  expect(await upload('code,building,District\nA,Mill,海淀区\nB,Mill,110199\nC,Mill,120101\n')).toMatchObject(
    {
      rows: [{ code: 'A', divisionCode: '110108' }],
      rejected: [
        { row: 3, column: 'District' },
        { row: 4, column: 'District' },
      ],
    },
  );
});

test("a lift's fault goes through its lifecycle, and no step can be skipped", async () => {
  const fault = (login) => city.row(login, 'Lifts/FaultList', { symptom: 'Alarm is silent' });
  const { id } = await fault('district');
  const move = async (name, values) =>
    (await city.act('district', 'Lifts/FaultList', name, { id, ...values })).status;
  expect([
    await move('close'),
    await move('repair'),
    await move('repair', { remedy: 'New bell' }),
    await move('close'),
  ]).toEqual([409, 400, 200, 200]);
  expect(await fault('city')).toMatchObject({ state: 'closed', remedy: 'New bell', closedBy: '区局监管员' });
});

test('samples that are wrong name their row and add nothing; a demo in use keeps its own rows', async () => {
  const add = (files, options) =>
    addSamples(
      {
        ...city.runtime,
        modules: [{ name: 'local', folder: writeSchemas(join(folder, '..', Object.keys(files)[0]), files) }],
      },
      options,
    );
  const lifts = { 'samples/lift.csv': 'code,building,divisionCode\nL-9,Mill,110105\nL-10,,110105\n' };
  await expect(add(lifts)).rejects.toThrow(/lift.csv: row 3: Building/);
  await expect(add({ 'samples/lifts.csv': 'code\n' })).rejects.toThrow('Did you mean "lift"?');
  await add(lifts, { isInUse: true });
  expect(await codes('city', '/api/data/Lifts/LiftList')).toHaveLength(5);
});

test('a field without its migration is refused with the command that drafts it', async () => {
  const entities = entitiesOf(
    schemasWith({ 'entities/vendor.json': { fields: { city: { title: 'City', type: 'text' } } } }),
  );
  await expect(
    prepareTables(city.runtime.database.sql, entities, city.runtime.modules, folder),
  ).rejects.toThrow(
    `add column "city" text collate "C";\nDraft the migration with: qiping migration --write --schemas ${folder}`,
  );
});
