import { map } from 'lodash-es';
import { beforeAll, describe, expect, test } from 'vitest';
import { read, utils } from 'xlsx';
import { loadRegistry } from '../../../../app/plugins.ts';
import { BRANCHES, CORE_ONLY } from '../../../support/branch-schemas.ts';
import { scratchFolder, useCity, writeSchemas } from '../../../support/city.ts';
import { qiping } from '../../../support/command.ts';

const [LIFTS, USERS, AUTH] = ['Lifts/Lifts', 'Setting/User', '/api/samr/Auth'];

const home = writeSchemas(scratchFolder(), { 'qiping.json': { modules: ['core'] } });
const folder = writeSchemas(scratchFolder(), BRANCHES);
const app = useCity({
  folder,
  project: CORE_ONLY,
  parts: () => loadRegistry([], { project: CORE_ONLY }),
  staysWhole: true,
  fill(copy) {
    for (const command of [['migration', '--write'], ['init']])
      expect(qiping({ ...copy, cwd: home }, ...command, '--schemas', folder)).toMatchObject({ status: 0 });
  },
});

async function done(login, page, action, values) {
  const { status, body } = await app.act(login, page, action, values);
  expect(status, JSON.stringify(body)).toBe(200);
  return body.id;
}
const statusOf = async (...args) => (await app.act(...args)).status;
const names = (rows) => map(rows, 'name').sort();
const lifts = async (login, params) => names((await app.get(login, `/api/data/${LIFTS}`, params)).list);
const addUser = (loginCode, role, kind, unit) => ({ loginCode, userName: loginCode, role, kind, ...unit });

const [branch, lift, user] = [{}, {}, {}];

beforeAll(async () => {
  const firmId = await done('admin', 'Lifts/Firms', 'add', { number: 'F1' });
  for (const [name, parent] of [['head'], ['north', 'head'], ['south', 'head'], ['harbour', 'north']]) {
    const branchId = await done('admin', 'Lifts/Branches', 'add', { name, parentId: branch[parent] });
    branch[name] = branchId;
    user[name] = await done('admin', USERS, 'add', addUser(name, 'clerk', 'branch', { branchId }));
    lift[name] = await done(name, LIFTS, 'add', { name, ...(name === 'south' && { firmId }) });
  }
  await done('admin', USERS, 'add', addUser('mechanic', 'mechanic', 'contractor', { contractorId: firmId }));
  await done('admin', USERS, 'add', addUser('support', 'support', 'ordinary'));
});

describe('a branch', () => {
  test.each([
    ['head', ['harbour', 'head', 'north', 'south']],
    ['north', ['harbour', 'north']],
    ['harbour', ['harbour']],
    ['south', ['south']],
    ['mechanic', ['south']],
    ['support', []],
  ])('%s lists, picks and exports the lifts of %j', async (login, expected) => {
    expect(await lifts(login)).toEqual(expected);
    const { status, body } = await app.call(login, '/api/options/lift/all');
    expect(status === 200 ? names(body) : []).toEqual(expected);
    const { Sheets } = read(await app.get(login, `/api/data/${LIFTS}`, { isExport: true }));
    expect(map(utils.sheet_to_json(Object.values(Sheets)[0]), 'Name').sort()).toEqual(expected);
  });

  test("finds nothing of a sibling's or its parent's by filter, detail, form or picker", async () => {
    for (const other of ['south', 'head']) {
      expect(await lifts('north', { BranchId: branch[other] })).toEqual([]);
      expect((await app.call('north', `/api/detail/lift?Id=${lift[other]}`)).status).toBe(404);
      expect((await app.call('north', `/api/forms/${LIFTS}/edit?Id=${lift[other]}`)).status).toBe(404);
    }
    expect((await app.call('north', `/api/detail/lift?Id=${lift.harbour}`)).status).toBe(200);
    expect(await app.get('north', '/api/options/branch/all')).toMatchObject([
      { name: 'north', children: [{ name: 'harbour' }] },
    ]);
    expect((await app.get('north', '/api/data/Setting/SystemLogs')).list).toEqual([]);
    expect(map((await app.get('north', `${AUTH}/GetUser`)).list, 'unitName').sort()).toEqual([
      'harbour',
      'north',
    ]);
  });

  test("cannot write a sibling's rows, or hand its own to it", async () => {
    for (const action of ['edit', 'stop', 'delete'])
      expect(await statusOf('north', LIFTS, action, { id: lift.south }), action).toBe(404);
    expect(await statusOf('north', LIFTS, 'add', { name: 'x', branchId: branch.south })).toBe(404);
    expect(await statusOf('north', LIFTS, 'edit', { id: lift.north, branchId: branch.south })).toBe(404);
    expect(await lifts('south')).toEqual(['south']);
  });

  test('cannot widen its reach by moving a branch, or through an account', async () => {
    const adopt = { id: branch.south, parentId: branch.north };
    expect(await statusOf('north', 'Lifts/Branches', 'edit', adopt)).toBe(404);
    expect(
      await statusOf('north', USERS, 'add', addUser('spy', 'clerk', 'branch', { branchId: branch.head })),
    ).toBe(404);
    expect(await statusOf('north', USERS, 'add', addUser('spy', 'support', 'ordinary'))).toBe(403);
    expect(await statusOf('north', USERS, 'add', addUser('spy', 'manager', 'manager'))).toBe(403);
    expect(await statusOf('north', USERS, 'resetPassword', { id: user.south })).toBe(404);
    expect(await statusOf('support', USERS, 'resetPassword', { id: user.south })).toBe(403);
    const { status } = await app.call('north', '/api/features', { json: { page: LIFTS, enabled: false } });
    expect(status).toBe(403);
  });

  test('adds a branch and its user below itself, who is shut out once it closes', async () => {
    const branchId = await done('south', 'Lifts/Branches', 'add', { name: 'coast', parentId: branch.south });
    await done('south', USERS, 'add', addUser('coast', 'clerk', 'branch', { branchId }));
    const profile = await app.get('coast', `${AUTH}/GetProfile`);
    expect(profile).toMatchObject({ unitName: 'coast', belongTo: branchId });
    expect(profile).not.toHaveProperty('belongToType');
    await done('south', 'Lifts/Branches', 'edit', { id: branchId, isValid: false });
    expect((await app.call('coast', `${AUTH}/GetProfile`)).status).toBe(401);
  });

  test('takes its rows along when it is moved, but never goes below itself', async () => {
    const move = (name, parent) =>
      statusOf('admin', 'Lifts/Branches', 'edit', { id: branch[name], parentId: branch[parent] });
    expect([await move('head', 'harbour'), await move('north', 'north')]).toEqual([400, 400]);
    expect(await move('harbour', 'south')).toBe(200);
    expect([await lifts('north'), await lifts('south')]).toEqual([['north'], ['harbour', 'south']]);
    expect(await move('harbour', 'north')).toBe(200);
  });

  test('takes the transitions that name its kind', async () => {
    expect(await statusOf('mechanic', LIFTS, 'stop', { id: lift.south })).toBe(403);
    await done('north', LIFTS, 'stop', { id: lift.harbour });
  });

  test('is required of its users, whose form offers it', async () => {
    const { status, body } = await app.act('admin', USERS, 'add', addUser('nobody', 'clerk', 'branch'));
    expect([status, map(body.problems, 'field')]).toEqual([400, ['branchId']]);
    const { inputs } = await app.get('admin', `/api/forms/${USERS}/add`);
    const input = (name) => inputs.find((each) => each.name === name);
    expect(map(input('kind').options, 'value')).toEqual(['branch', 'contractor', 'ordinary', 'manager']);
    expect(input('branchId')).toMatchObject({ when: { kind: 'branch' }, dropdown: { isTree: true } });
  });
});

describe('without regions', () => {
  const change = async (page, key, action, values) =>
    done('admin', page, action, { id: (await app.row('admin', page, key)).id, ...values });
  const liftsPage = () => app.get('north', `/api/pages/${LIFTS}`);

  test('the API and the pages name no division and nothing of the platform', async () => {
    const pages = await app.get('admin', '/api/pages');
    const urls = [
      '/api/openapi.json',
      '/api/site',
      '/api/dashboard',
      ...pages.map(({ id }) => `/api/pages/${id}`),
    ];
    for (const url of urls) {
      const text = JSON.stringify(await app.get('admin', url));
      expect(
        text.match(/.{0,40}(division|regulator|station|cylinder|wechat|地区|区划|气瓶|微信).{0,40}/gi),
        url,
      ).toBeNull();
    }
  });

  test('a role is ordinary unless it says otherwise', async () => {
    await done('admin', 'Setting/Role', 'add', { roleName: 'Auditor', pages: { 'Setting/SystemLogs': [] } });
    const { role, kind } = await app.row('admin', 'Setting/Role', { roleName: 'Auditor' });
    await done('admin', USERS, 'add', addUser('auditor', role, kind));
    expect((await app.get('auditor', '/api/data/Setting/SystemLogs')).totalCount).toBeGreaterThan(10);
    expect((await app.call('auditor', `/api/data/${LIFTS}`)).status).toBe(403);
  });

  test('MenuCompare switches a page', async () => {
    await change('Setting/MenuCompare', { page: LIFTS }, 'switch', { enabled: false });
    expect((await app.call('north', `/api/data/${LIFTS}`)).body.code).toBe('switchedOff');
    await app.post('support', '/api/features', { page: LIFTS, enabled: true });
    expect(await lifts('south')).toEqual(['south']);
  });

  test('menus, columns, parameters and hosts are edited and reset', async () => {
    await change('Setting/Menu', { menuName: 'Lifts/lift' }, 'edit', { title: 'Our lifts' });
    await done('admin', 'Setting/Menu', 'add', { level: 1, title: 'More' });
    await change('Setting/Menu', { title: 'More' }, 'delete');
    await change('Setting/Column', { pageName: LIFTS }, 'edit', {
      columns: [{ columnCode: 'name', columnName: 'Tag' }],
    });
    expect(await liftsPage()).toMatchObject({ title: 'Our lifts', columns: [{ title: 'Tag' }, {}] });
    await change('Setting/Column', { pageName: LIFTS }, 'reset');
    expect((await liftsPage()).columns[0].title).toBe('Name');

    const idle = () => app.row('admin', 'Setting/Parameter', { name: 'idleMinutes' });
    await change('Setting/Parameter', { name: 'idleMinutes' }, 'edit', { value: '30' });
    expect(await idle()).toMatchObject({ value: '30', origin: 'here' });
    await change('Setting/Parameter', { name: 'idleMinutes' }, 'reset');
    expect(await idle()).toMatchObject({ value: '120', origin: 'default' });

    await done('admin', 'Setting/Hosts', 'add', { domain: 'lifts.example', title: 'Lift desk' });
    const { body } = await app.call(null, '/api/site', { headers: { domain: 'lifts.example' } });
    expect(body.title).toBe('Lift desk');
  });

  test('the designer publishes a page for everybody, and rolls it back', async () => {
    expect(await app.get('admin', '/api/designer')).toMatchObject({
      regions: [],
      groups: [{ value: 'Setting' }, { value: 'Lifts' }],
    });
    const open = () => app.get('admin', '/api/designer/design', { Page: LIFTS });
    const { basis, draft } = await open();
    const text = JSON.stringify({ ...draft, pageSize: 50 });
    expect(await app.post('admin', '/api/designer/file', { page: LIFTS, text })).toMatchObject({
      place: `pages/${LIFTS}.json`,
    });
    await app.post('admin', '/api/designer/publish', { page: LIFTS, basis, text });
    expect((await liftsPage()).pageSize).toBe(50);
    await app.post('admin', '/api/designer/rollback', {
      page: LIFTS,
      basis: (await open()).basis,
      number: 0,
    });
    expect((await liftsPage()).pageSize).toBe(20);
    expect((await app.get('admin', '/api/data/Setting/Report')).totalCount).toBe(2);
  });
});
