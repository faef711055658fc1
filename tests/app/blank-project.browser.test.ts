/**
 * An English project as `create` and `init` leave it, with one entity. It is used, and then searched for the platform.
 *
 * @module-tag scenario
 */
import { join } from 'node:path';
import { map } from 'lodash-es';
import { expect, onTestFinished, test } from 'vitest';
import { loadRegistry } from '../../app/plugins.ts';
import { readProject } from '../../app/project-file.ts';
import { arrives, button, dialog, fillIn, useBrowser } from '../support/browser.ts';
import { scratchFolder, useCity } from '../support/city.ts';
import { runOrThrow } from '../support/command.ts';
import { contentsOf } from '../support/database-contents.ts';
import { startShift } from '../support/jobs.ts';
import { findTraces } from '../support/platform-traces.ts';

const cwd = join(scratchFolder(), 'lending');
runOrThrow({}, 'create', cwd, '--time-zone', 'Europe/Berlin');
runOrThrow({ cwd }, 'new', 'entity', 'book', 'title', 'isLent:boolean');
const project = readProject(cwd);
let printed;

const site = useCity({
  project,
  folder: project.schemas,
  parts: () => loadRegistry([], { project }),
  fill: (copy) => (printed = runOrThrow({ ...copy, cwd }, 'init')),
  staysWhole: true,
});
const { open, answerCaptcha } = useBrowser(site);

async function act(page, name, json) {
  const { status, body } = await site.act('admin', page, name, json);
  expect(status, JSON.stringify(body)).toBe(200);
  return body;
}
async function change(page, values, name, json) {
  const { id, version } = await site.row('admin', page, values);
  return act(page, name, { id, version, ...json });
}
const pagesOf = async (login) => JSON.stringify(await site.get(login, '/api/samr/Auth/GetUserPermission'));

/** What a user can read: the text, the window's title, and the labels and values of inputs. */
const readScreen = (page) =>
  page.evaluate(() => [
    document.title,
    ...document.body.innerText.split('\n'),
    ...[...document.body.querySelectorAll('*')].flatMap((element) => [
      element.value,
      ...['title', 'placeholder', 'aria-label', 'alt'].map((name) => element.getAttribute(name)),
    ]),
  ]);

test('admin signs in with the printed password, changes it, and reaches the home screen', async () => {
  const [, oneTime] = /password: (\S+)/.exec(printed);
  const page = await open(null, '/');
  const signIn = async (password) => {
    await fillIn(page, { 'User name': 'admin', Password: password });
    await answerCaptcha(page, page, 'Captcha');
    await button(page, 'Sign in').click();
  };
  await signIn(oneTime);
  const chosen = 'Tall-shelf-2931';
  await fillIn(dialog(page), {
    'Old password': oneTime,
    'New password': chosen,
    'New password again': chosen,
  });
  expect(findTraces(await readScreen(page))).toEqual([]);
  await answerCaptcha(page, dialog(page), 'Captcha');
  await button(dialog(page), 'Change password').click();
  await dialog(page).waitFor({ state: 'hidden' });
  await signIn(chosen);

  await arrives(page, '/Main');
  await expect.poll(() => page.locator('.tiles button').allInnerTexts()).toEqual(['Book', 'Settings']);
  expect(await page.locator('link[rel=icon]').getAttribute('href')).toBe(
    site.runtime.schemas.catalog().region.icon,
  );
  expect(await page.title()).toContain('Lending');
  expect(findTraces(await readScreen(page))).toEqual([]);
});

test('a new role and user get their page, until its module is switched off', async () => {
  const pages = { 'Book/BookList': ['view', 'add'] };
  await act('Setting/Role', 'add', { roleName: 'Librarian', kind: 'ordinary', pages });
  const { role } = await site.row('admin', 'Setting/Role', { roleName: 'Librarian' });
  await act('Setting/User', 'add', { loginCode: 'reader', userName: 'Reader', kind: 'ordinary', role });
  const statusOf = async (id) => (await site.call('reader', `/api/pages/${id}`)).status;
  expect([await statusOf('Book/BookList'), await statusOf('Setting/User')]).toEqual([200, 403]);

  await act('Setting/MenuCompare', 'switchModule', { module: 'local', enabled: false });
  expect(await pagesOf('reader')).not.toContain('BookList');
  await act('Setting/MenuCompare', 'switchModule', { module: 'local', enabled: true });
  expect(await pagesOf('reader')).toContain('BookList');
});

test('columns, parameters and the menu are edited in English', async () => {
  const columns = [{ columnCode: 'loginCode', columnName: 'Handle', isDisplay: true, displayOrder: 1 }];
  await change('Setting/Column', { pageName: 'Setting/User' }, 'edit', { columns });
  expect(map((await site.get('admin', '/api/pages/Setting/User')).columns, 'title')).toContain('Handle');
  await change('Setting/Parameter', { name: 'strictPassword' }, 'edit', { value: 'true' });
  await change('Setting/MenuCompare', { title: 'Hosts' }, 'switch', { enabled: false });
  await change('Setting/MenuCompare', { title: 'Hosts' }, 'switch', { enabled: true });

  const { id } = await site.row('admin', 'Setting/Menu', { title: 'Roles' });
  const { values } = await site.get('admin', '/api/forms/Setting/Menu/edit', { id });
  expect(values.title).toBe('Roles');
  await change('Setting/Menu', { id }, 'edit', { ...values, position: 1 });
  expect(await site.row('admin', 'Setting/Menu', { id })).toMatchObject({ title: 'Roles', position: 1 });
});

test("a filter finds the framework's texts by their English", async () => {
  const { list } = await site.get('admin', '/api/data/Setting/Parameter', { Title: 'PASSWORD LIFE' });
  expect(map(list, 'name')).toEqual(['passwordDays']);
});

test('the designer publishes a report', async () => {
  const page = 'Book/Totals';
  const { draft, basis } = await site.get('admin', '/api/designer/design', {
    page,
    entity: 'book',
    kind: 'report',
  });
  await site.post('admin', '/api/designer/publish', { page, basis, text: JSON.stringify(draft) });
  await act('Book/BookList', 'add', { title: 'Atlas', isLent: true });
  expect((await site.get('admin', `/api/data/${page}`)).list).toMatchObject([{ rowCount: 1 }]);
});

test('an export runs as a job', async () => {
  onTestFinished(startShift(site));
  const params = { isExport: true, isBackground: true };
  const { id } = (await site.call('admin', `/api/samr/Auth/GetUser?${new URLSearchParams(params)}`)).body;
  await expect
    .poll(() => site.get('admin', `/api/jobs/${id}`))
    .toMatchObject({ state: 'done', Message: 'Exported 2 rows' });
});

test('the log describes a change in English, and is searched in English', async () => {
  const { list } = await site.get('admin', '/api/data/Setting/SystemLogs', { Deed: 'add', Label: 'Atlas' });
  expect(map(list, 'changes')).toEqual([
    [
      { name: 'Title', value: 'Atlas' },
      { name: 'Is Lent', value: 'Yes' },
    ],
  ]);
});

test('no page, form, row or table has Chinese or a word of the platform', async () => {
  const replies = [await site.get(null, '/api/site'), await pagesOf('admin')];
  const { pages } = site.runtime.configuration.catalog();
  for (const [id, { actions, rowActions }] of pages) {
    const view = await site.get('admin', `/api/pages/${id}`);
    const { list } = await site.get('admin', view.url, { CountPerPage: 500 });
    replies.push(view, list);
    for (const { name } of actions) replies.push((await site.call('admin', `/api/forms/${id}/${name}`)).body);
    for (const { name } of rowActions)
      for (const row of list)
        replies.push((await site.call('admin', `/api/forms/${id}/${name}?id=${row.id}`)).body);
  }
  expect(pages.size).toBe(15);
  expect(replies.filter(({ inputs }) => inputs).length).toBeGreaterThan(50);
  expect(findTraces(replies)).toEqual([]);
  expect(findTraces(await contentsOf(site.runtime))).toEqual([]);
});

test('no screen has Chinese or a word of the platform', async () => {
  const page = await open('admin', '/Main');
  const paths = [...site.runtime.configuration.catalog().pages.keys()].map((id) => `/${id}`);
  const screens = {};
  for (const path of [...paths, '/Account', '/MenuCompare', '/SuperuserLogin', '/ApiDocs', '/Nowhere']) {
    await page.goto(site.origin + path, { waitUntil: 'networkidle' });
    screens[path] = await readScreen(page);
  }
  expect(screens['/Setting/User']).toContain('Librarian');
  expect(findTraces(screens)).toEqual([]);
});
