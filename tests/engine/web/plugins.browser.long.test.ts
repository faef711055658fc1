/** The example plugin, compiled in a project outside the package, beside one that misbehaves. */
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { find, map, sumBy } from 'lodash-es';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WEB_ROOT } from '../../../app/assemble.ts';
import { readSchemaFiles } from '../../../engine/server/read-schemas.ts';
import { browserChecks } from '../../../engine/testing/browser-checks.ts';
import { launchChromium } from '../../../engine/testing/chromium.ts';
import { startTarget } from '../../../engine/testing/local-target.ts';
import { runCheck } from '../../../engine/testing/smoke.ts';
import { PageUnderTest } from '../../../engine/testing/page-under-test.ts';
import {
  arrives,
  button,
  column,
  dialog,
  exported,
  input,
  rows,
  sees,
  useBrowser,
} from '../../support/browser.ts';
import { PUBLIC_LIST, scratchFolder, useCity, useCopy, writeSchemas } from '../../support/city.ts';
import { qiping, serving } from '../../support/command.ts';
import { compile, installTypes } from '../../support/plugins.ts';
import { listPage } from '../../support/schemas.ts';
import { loadRegistry } from '../../../app/plugins.ts';
import { shiftMonth } from '../../../engine/schema/calendar.ts';

const EXAMPLE = 'docs/examples/plugin';
const MIGRATION = 'migrations/0001-reminders.sql';
const BOARD = 'GasCylinder/DueBoard';
const YEARS = '/api/plugins/due/years';

const project = scratchFolder();
const due = join(project, 'dist/plugin.mjs');
const probe = join(
  writeSchemas(scratchFolder(), {
    'plugin.mjs': `
      const route = (method, name, access, handle) => ({ method, path: '/api/plugins/probe/' + name, access, handle });
      const read = ({ read, query: { Page, ...params } }) => read(Page, params);
      export default {
        name: 'probe',
        web: 'web',
        routes: [
          route('GET', 'read', 'signedIn', read),
          route('GET', 'open', 'public', read),
          route('POST', 'echo', 'signedIn', ({ caller, body }) => ({ caller, body })),
          route('GET', 'echo', 'public', ({ param }) => param('Text')),
          route('GET', 'throws', 'public', () => { throw Object.assign(new Error('a secret'), { statusCode: 418 }); }),
          route('GET', 'rows', { page: 'Probe/Own' }, () => ({ totalCount: 1, list: [{ id: 1, word: 'mine' }] })),
        ],
      };`,
    'web/.env': 'a secret',
    'web/brackets.js': 'export const brackets = (text) => `[${text}]`;',
    'web/cells/odd.js': `
      import { brackets } from '../brackets.js';
      export default ({ value, row }) => { if (row.id % 2) throw new Error('odd'); return brackets(value); };`,
    'web/cells/marked.js': `export default ({ children }) => ['#', children];`,
    'web/cells/stillborn.js': `throw new Error('at once'); export default () => null;`,
    'web/inputs/shout.js': `
      import { createElement } from 'react';
      export default ({ id, value = '', onChange }) =>
        createElement('input', { id, value, onChange: ({ target }) => onChange(target.value.toUpperCase() || undefined) });`,
    'web/inputs/throws.js': `export default () => { throw new Error('no input'); };`,
    'web/screens/throws.js': `export default () => { throw new Error('no screen'); };`,
    'web/screens/sends.js': `
      import React from 'react';
      const { useSend } = await import('qiping/web');
      export default function Sends({ page }) {
        const [send, [said, say]] = [useSend(), React.useState('send')];
        const onClick = () =>
          send('POST', '/api/plugins/probe/echo', { from: page.id }).then(({ caller, body }) => say(caller.login + ' on ' + body.from));
        return React.createElement('button', { onClick }, said);
      }`,
  }),
  'plugin.mjs',
);

/** A plugin that has only a web/index.js. */
const withIndex = (name, index) =>
  join(
    writeSchemas(scratchFolder(), {
      'plugin.mjs': `export default { name: '${name}', web: 'web' };`,
      'web/index.js': index,
    }),
    'plugin.mjs',
  );

const help = withIndex(
  'help',
  `import { useAppState } from 'qiping/web';
  const Component = () => 'Help for ' + (useAppState().session?.login ?? 'anybody');
  export default {
    routes: [
      { path: '/Help', title: 'Help', isPublic: true, Component },
      { path: '/StaffHelp', title: 'Staff help', Component },
    ],
    slots: { login: [() => 'Ask the help desk'] },
  };`,
);

const city = useCity({
  schemas: {
    ...Object.fromEntries(
      readSchemaFiles([{ folder: `${EXAMPLE}/schemas` }]).map(({ place, text }) => [place, text]),
    ),
    [MIGRATION]: readFileSync(`${EXAMPLE}/schemas/${MIGRATION}`, 'utf8'),
    'pages/Probe/Cells.json': listPage({
      columns: { barcode: { cell: 'probe/odd' }, serialNumber: { cell: 'probe/stillborn' } },
    }),
    'pages/Probe/Report.json': {
      kind: 'report',
      title: 'Report',
      source: {
        entity: 'cylinder',
        groupBy: ['category'],
        measures: { total: { title: 'Total', count: '*' } },
      },
      columns: { category: {}, total: { cell: 'probe/marked' } },
    },
    'pages/Probe/Inputs.json': listPage({
      columns: { barcode: {}, selfCode: {} },
      rowActions: {
        edit: {
          update: { fields: { selfCode: { input: 'probe/shout' }, volume: { input: 'probe/throws' } } },
        },
      },
    }),
    'pages/Probe/Throws.json': listPage({ kind: 'plugin', screen: 'probe/throws' }),
    'pages/Probe/Sends.json': listPage({ kind: 'plugin', screen: 'probe/sends' }),
    'pages/Probe/Own.json': {
      kind: 'list',
      title: 'Own',
      endpoint: { path: '/api/plugins/probe/rows' },
      columns: { word: { title: 'Word' } },
    },
  },
  parts() {
    cpSync(EXAMPLE, project, { recursive: true, filter: (path) => !path.endsWith('dist') });
    installTypes(project);
    compile(project);
    return loadRegistry([due, probe, help]);
  },
});
const copy = useCopy();
const { open } = useBrowser(city);

const read = (login, query, route = 'read') => city.call(login, `/api/plugins/probe/${route}?${query}`);

test('`check` knows the parts of every --plugin', () => {
  const args = ['--plugin', due, '--plugin', probe, '--schemas', join(project, 'schemas')];
  const { status, stdout } = qiping({}, 'check', ...args);
  expect(stdout.trim().split('\n')).toEqual([
    expect.stringMatching(/^error: .*plugin.mjs#\/routes\/5\/access\/page: Unknown page "Probe\/Own"/),
    expect.stringContaining('1 errors, 0 warnings'),
  ]);
  expect(status).toBe(1);
});

test("the example's route counts within the caller's scope, for those who have its page", async () => {
  const station = (await city.get('station', '/api/plugins/probe/read', { Page: BOARD })).list[0].stationName;
  const [own, all] = [await city.get('station', YEARS), await city.get('admin', YEARS)];
  for (const { year, count } of own) {
    const [expected] = await city.sql(
      `select count(*)::int from cylinder c join station s on s.id = station_id
       where s.name = $1 and c.category = 1 and c.approval_status = 3 and extract(year from next_inspection_date) = $2`,
      station,
      year,
    );
    expect(count).toBe(expected.count);
  }
  expect(sumBy(own, 'count')).toBeGreaterThan(0);
  expect(sumBy(own, 'count')).toBeLessThan(sumBy(all, 'count'));
  expect((await city.call('admin', '/api/plugins/probe/rows?isExport=true')).body.Message).toContain(
    'client',
  );
  expect((await city.call('city', YEARS)).status).toBe(403);
  expect((await city.call(null, YEARS)).status).toBe(401);
  expect(
    await city.call('admin', `${YEARS}?years=11`, { headers: { 'accept-language': 'en' } }),
  ).toMatchObject({
    status: 400,
    body: { code: 'badRequest', Message: 'Years must be a whole number from 1 to 10' },
  });
});

test("the example's job, effect and hooks run in the built server, which shares `qiping/plugin` with it", async () => {
  const args = ['--plugin', due, '--schemas', join(project, 'schemas')];
  const added = Number(/\d+/.exec(qiping(copy, 'job', 'remindOfDue', ...args).stdout)?.[0]);
  expect(added).toBeGreaterThan(0);
  const token = qiping(copy, 'token', 'admin', ...args).stdout.trim();
  const server = await serving(copy, args);
  onTestFinished(() => server.stop());
  const call = async (path, json, method = 'POST') => {
    const response = await fetch(`${server.origin}/api/${path}`, {
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      ...(json && { method, body: JSON.stringify(json) }),
    });
    return { status: response.status, body: await response.json() };
  };
  const reminders = async () => (await call('data/GasCylinder/Reminders?CountPerPage=500')).body.list;
  const earlier = map(await reminders(), 'barcode');
  expect(earlier).toHaveLength(added);

  const { list } = (await call(`data/${BOARD}`)).body;
  const { id, barcode } = list.find((row) => !earlier.includes(row.barcode) && row.nextInspectionDate);
  expect((await call(`actions/${BOARD}/remind`, { ids: [id] })).status).toBe(200);
  const reminder = find(await reminders(), { barcode });
  expect(
    await call('actions/GasCylinder/Reminders/edit', { id: reminder.id, sendOn: '2099-01-01' }),
  ).toMatchObject({
    status: 400,
    body: { problems: [{ field: 'sendOn' }] },
  });

  const moved = {
    id,
    nextInspectionDate: shiftMonth(list.find((row) => row.id === id).nextInspectionDate, -1),
  };
  const { body: page } = await call('pages/GasCylinder/CylinderList');
  const { url, method } = find(page.rowActions, { name: 'edit' });
  expect((await call(url.replace('/api/', ''), moved, method)).status).toBe(200);
  expect(map(await reminders(), 'barcode').sort()).toEqual(earlier.sort());
});

test.each([
  ['station', 'GasCylinder/CylinderList'],
  ['city', 'GasCylinder/CylinderSummary'],
  ['city', 'GasCylinder/DeliveryList'],
])('a route reads for %s just what %s itself answers', async (login, id) => {
  const { url } = await city.get(login, `/api/pages/${id}`);
  const direct = await city.get(login, url, { CountPerPage: 3 });
  expect(direct.list).not.toEqual([]);
  expect((await read(login, `Page=${id}&CountPerPage=3`)).body).toEqual(direct);
});

test('a route reads no page that its caller lacks, and nothing but rows', async () => {
  const { publicPages } = await city.get(null, '/api/site');
  const [{ id }] = publicPages;
  for (const [login, route] of [
    [null, 'open'],
    ['city', 'read'],
  ])
    expect((await read(login, `Page=${id}`, route)).body).toEqual(await city.get(null, PUBLIC_LIST));
  expect((await read('station', 'Page=Setting/Role')).status).toBe(403);
  expect((await read('admin', `Page=${BOARD}`, 'open')).status).toBe(401);
  for (const param of ['isExport=true', 'RevealRow=1', 'FileRow=1', 'Barcod=1'])
    expect((await read('admin', `Page=${BOARD}&${param}`)).status).toBe(400);
});

test('a route always answers JSON, and its failure is logged under its name and not sent', async () => {
  expect(await city.get(null, '/api/plugins/probe/echo?text=<b>')).toBe('<b>');
  expect(await city.get(null, '/api/plugins/probe/echo')).toBe(null);
  const { caller } = await city.post('station', '/api/plugins/probe/echo', {});
  expect(Object.keys(caller)).toEqual(['kind', 'role', 'login', 'name', 'unit', 'region']);

  const log = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  const { status, body } = await city.call(null, '/api/plugins/probe/throws');
  expect([status, body.code]).toEqual([500, 'internal']);
  expect(log.mock.calls[0][0]).toMatchObject({
    message: 'The plugin probe failed in GET /api/plugins/probe/throws.',
    cause: { message: 'a secret' },
  });
});

test('only the web folder is served, and a browser asks again whether it has changed', async () => {
  const url = '/assets/plugins/due/cells/monthsLeft.js';
  const { headers, body } = await city.call(null, url);
  expect(String(body)).toContain('/assets/shared/qiping-web.js');
  expect(headers.get('content-security-policy')).toContain("script-src 'self';");
  for (const each of [url, '/assets/shared/react.js'])
    expect((await city.call(null, each)).headers.get('cache-control')).toContain('max-age=0');
  expect(
    (
      await city.call(null, url, {
        headers: { 'if-none-match': headers.get('etag'), 'cache-control': 'max-age=0' },
      })
    ).status,
  ).toBe(304);
  for (const path of ['due/plugin.mjs', 'due/..%2Fplugin.mjs', 'probe/.env', 'nobody/cells/odd.js'])
    expect([403, 404]).toContain((await city.call(null, `/assets/plugins/${path}`)).status);
});

test("the example's screen follows the list's filters, and its cell stays out of the export", async () => {
  const page = await open('station', `/${BOARD}`);
  const figures = () => page.locator('figure strong').allTextContents();
  const counts = async (params) => map(await city.get('station', YEARS, params), ({ count }) => `${count}`);
  await expect.poll(figures).toEqual(await counts());
  await sees(page, /\d{4}-\d\d (还有|已过) \d+ 个月/);

  const [Barcode] = await column(page, '气瓶条码');
  await page.getByLabel('显示十年').check();
  await input(page, '气瓶条码').fill(Barcode);
  await button(page, '查询').click();
  await expect.poll(figures).toEqual(await counts({ Barcode, Years: 10 }));
  expect((await exported(page)).cells[1]).toEqual([
    Barcode,
    expect.any(String),
    expect.stringMatching(/^\d{4}-\d\d$/),
  ]);
});

test("a report's cell draws its summary too, inside the link to the rows", async () => {
  const page = await open('admin', '/Probe/Report');
  const { summary } = await city.get('admin', '/api/data/Probe/Report');
  await expect.poll(() => page.locator('tfoot a').allTextContents()).toEqual([`#${summary.total}`]);
});

test('a cell or a screen that throws spoils only itself', async () => {
  const page = await open('admin', '/Probe/Own');
  await sees(page, 'mine');
  expect(page.calls.filter((url) => /^\/assets\/plugins\/(due|probe)\//.test(url))).toEqual([]);

  await page.locator('nav a[href="/Probe/Cells"]').click();
  const { list } = await city.get('admin', '/api/data/Probe/Cells');
  await expect
    .poll(() => column(page, '气瓶条码'))
    .toEqual(list.map(({ id, barcode }) => (id % 2 ? barcode : `[${barcode}]`)));
  await expect
    .poll(() => page.getByTitle('插件 probe/stillborn 出错了').allTextContents())
    .toEqual(map(list, 'serialNumber'));

  await page.locator('nav a[href="/Probe/Throws"]').click();
  await sees(page, '插件 probe/throws 出错了');
  await expect.poll(() => rows(page).count()).toBe(20);

  await page.locator('nav a[href="/Probe/Sends"]').click();
  await button(page, 'send').click();
  await sees(page, 'admin on Probe/Sends');
});

test("a plugin's input edits its field, and one that throws leaves the ordinary control", async () => {
  const page = await open('admin', '/Probe/Inputs');
  const [{ id, volume }] = await city.sql(
    'select id, volume from cylinder where barcode = $1',
    (await city.get('admin', '/api/data/Probe/Inputs')).list[0].barcode,
  );
  await rows(page).first().getByText('编辑').click();
  await dialog(page).getByLabel('编号').waitFor();
  await expect.poll(() => dialog(page).locator('.plugin-loading').count()).toBe(0);
  expect(Number(await dialog(page).getByLabel('容积').inputValue())).toBe(Number(volume));
  await dialog(page).getByLabel('编号').fill('ab-1');
  await button(dialog(page), '提交').click();
  await expect
    .poll(() => city.sql('select self_code from cylinder where id = $1', id))
    .toEqual([{ self_code: 'AB-1' }]);
});

test("index.js adds routes and fills slots, and one that takes another plugin's path is left out", async () => {
  await sees(await open(null, '/Help'), 'Help for anybody');
  await sees(await open('station', '/StaffHelp'), 'Help for station');

  const page = await open(null, '/StaffHelp');
  await arrives(page, '/Login');
  await sees(page, 'Ask the help desk');

  await page.route('**/assets/plugins/help/index.js', (route) =>
    route.fulfill({
      contentType: 'text/javascript',
      body: `export default { routes: [{ path: '/login', title: 'Taken', Component: () => 'Taken' }] };`,
    }),
  );
  const logged = page.waitForEvent('console', (message) => message.text().includes('help is left out'));
  await page.reload();
  expect((await logged).text()).toContain('Two plugins have the path "/login"');
  await button(page, '登录').waitFor();
});

test('smoke fails a page whose cell or screen throws, and lets the others draw what they like', async () => {
  const browser = await launchChromium();
  const target = await startTarget(city.runtime, WEB_ROOT, await city.token('admin'));
  onTestFinished(() => Promise.all([browser.close(), target.close()]));
  const outcomes = {};
  for (const id of [BOARD, 'Probe/Report', 'Probe/Sends', 'Probe/Cells', 'Probe/Throws']) {
    const subject = new PageUnderTest(target, find(target.pages, { id }));
    await subject.load();
    const { outcome, reason } = await runCheck(browserChecks(subject, browser)[0]);
    outcomes[id] = reason ?? outcome;
  }
  expect(outcomes).toEqual({
    [BOARD]: 'passed',
    'Probe/Report': 'passed',
    'Probe/Sends': 'passed',
    'Probe/Cells': expect.stringMatching(/^the console has errors: Error: (odd|at once)/),
    'Probe/Throws': expect.stringMatching(/^the console has errors: Error: no screen/),
  });
});
