import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readFileSync } from 'node:fs';
import { describeProblem } from '../../engine/schema/load/problem.ts';
import { SetupError } from '../../engine/server/errors.ts';
import { scratchFolder, writeSchemas } from '../support/city.ts';
import { listPage, schemasWith } from '../support/schemas.ts';
import { setTimeZone } from '../../engine/schema/time-zone.ts';
import { loadRegistry } from '../../app/plugins.ts';

const scratch = scratchFolder();
let written = 0;

const plugin = (code, files = {}) =>
  join(writeSchemas(join(scratch, `${written++}`), { 'plugin.mjs': code, ...files }), 'plugin.mjs');
const routed = (more, name = 'mine') =>
  plugin(
    `export default { name: '${name}', routes: [{ method: 'GET', path: '/api/mine', access: 'public', handle() {}, ${more} }] }`,
  );
const withCell = (code, files) =>
  plugin(`export default { name: 'mine', web: 'web' }`, { 'web/cells/bar.js': code, ...files });

test.each(
  [
    ['There is no such file', join(scratch, 'absent.mjs')],
    ['Name its JavaScript module', scratch],
    [/It failed to load\. Error: no\n.*plugin\.mjs:1/, plugin(`throw new Error('no')`)],
    ['It failed to load.', plugin('export default {')],
    [
      'The default export must be { name, requires, routes, hooks, ... }, not undefined',
      plugin('export const name = 1'),
    ],
    ['unknown key "route". Did you mean "routes"?', plugin(`export default { name: 'a', route: [] }`)],
    [`"name" a name of letters, digits and hyphens. It has 'a/b'`, plugin(`export default { name: 'a/b' }`)],
    ['"routes" a list', plugin(`export default { name: 'a', routes: {} }`)],
    ['routes[0] must be', plugin(`export default { name: 'a', routes: [null] }`)],
    ['routes[0] needs as its "access" who may call it', routed('access: undefined')],
    ['"access" who may call it', routed(`access: { page: 'A/B', role: 'c' }`)],
    ['"method" GET, POST, PUT or DELETE', routed(`method: 'get'`)],
    ['"handle" a function', routed('handle: 1')],
    ['"path" a path such as /api/', routed(`path: 'mine'`)],
    ['/q/mine is answered by Qiping itself', routed(`path: '/q/mine'`)],
    [
      'hooks.loan has the unknown key "beforeSve". Did you mean "beforeSave"?',
      plugin(`export default { name: 'a', hooks: { loan: { beforeSve() {} } } }`),
    ],
    [
      'jobs.nightly needs as its "schedule" a cron',
      plugin(`export default { name: 'a', jobs: { nightly: { run() {} } } }`),
    ],
    [
      'It requires the plugin "achive", which is not loaded',
      plugin(`export default { name: 'a', requires: ['achive'] }`),
    ],
    ['with no placeholder', routed(`path: '/api/:any'`)],
    ['/api/pages/A/B is answered by Qiping itself', routed(`path: '/api/pages/A/B'`)],
    ['is answered by Qiping itself', routed(`path: '/api/FEATURES'`)],
    ['is answered by Qiping itself', routed(`path: '/api/samr/DashboardWuhan/mine'`)],
    ["GET /api/mine is a plugin's route already", routed(''), routed('', 'other')],
    ['Another plugin is called "mine" too', routed(''), withCell('export default 1')],
    ['must not hold the plugin itself', plugin(`export default { name: 'a', web: '.' }`)],
    ['There is no cells/<name>.js', plugin(`export default { name: 'a', web: 'absent' }`)],
    ['cells/bar.js has no default export', withCell('export const bar = 1')],
    [/Parse error .*bar\.js:1/, withCell('export default `')],
    ['imports "../text", which is no file', withCell(`export { default } from '../text'`)],
    ['imports "../../plugin.mjs", which is no file', withCell(`export { default } from '../../plugin.mjs'`)],
    [
      'text.js imports "antd". The app shares only react,',
      withCell(`export { default } from '../text.js'`, {
        'web/text.js': `export { Tag as default } from 'antd'`,
      }),
    ],
  ].map(([message, ...files]) => ({ message, files })),
)('a plugin is refused: $message', async ({ message, files }) => {
  const loading = loadRegistry(files);
  await expect(loading).rejects.toThrow(SetupError);
  await expect(loading).rejects.toThrow(`--plugin ${files.at(-1)}: `);
  await expect(loading).rejects.toThrow(message);
});

test("`check` holds schemas to the plugins' names and paths", async () => {
  const parts = await loadRegistry([
    withCell('export default 1'),
    routed(`access: { page: 'Mine/Cell' }`, 'other'),
  ]);
  const pages = {
    'pages/Mine/Cells.json': listPage({
      columns: { barcode: { cell: 'mine/baz' }, volume: { cell: 'mine/bar' } },
    }),
    'pages/Mine/Path.json': listPage({ endpoint: { path: '/api/mine' } }),
    'pages/Mine/Screen.json': listPage({ kind: 'plugin', screen: 'mine/bar' }),
  };
  expect(schemasWith(pages, parts).check().map(describeProblem)).toEqual([
    expect.stringMatching(
      /Cells.json#\/columns\/barcode\/cell: Unknown cell "mine\/baz". Did you mean "mine\/bar"/,
    ),
    expect.stringMatching(/Path.json#\/endpoint\/path: .* or by a plugin/),
    expect.stringMatching(/Screen.json#\/screen: Unknown screen "mine\/bar"/),
    expect.stringMatching(/plugin.mjs#\/routes\/0\/access\/page: .* Did you mean "Mine\/Cells"/),
  ]);
});

test('plugins are ordered by what they require, and a cycle is refused', async () => {
  const requiring = (name, ...requires) => plugin(`export default ${JSON.stringify({ name, requires })}`);
  const { plugins } = await loadRegistry([requiring('a', 'b', 'login'), requiring('c'), requiring('b')]);
  expect(plugins.slice(-3).map(({ name }) => name)).toEqual(['b', 'a', 'c']);
  await expect(loadRegistry([requiring('a', 'b'), requiring('b', 'a')])).rejects.toThrow('a > b > a');
});

test('`check` reports a hook on an unknown entity', async () => {
  const registry = await loadRegistry([plugin(`export default { name: 'a', hooks: { cylindr: {} } }`)]);
  expect(schemasWith({}, registry).check().map(describeProblem)).toEqual([
    expect.stringMatching(/plugin.mjs#\/hooks\/cylindr: Unknown entity "cylindr". Did you mean "cylinder"/),
  ]);
});

test('the reference names every export of `qiping/plugin`', () => {
  const reference = readFileSync('docs/framework/plugin-api.md', 'utf8');
  const topics = [...readFileSync('engine/public/plugin.ts', 'utf8').matchAll(/from '\.\/(.+)'/g)];
  const names = ['plugin.ts', ...topics.map(([, file]) => file)]
    .flatMap((file) => [
      ...readFileSync(`engine/public/${file}`, 'utf8').matchAll(/^export (?:type )?\{([^}]*)\}/gm),
    ])
    .flatMap(([, list]) => list.match(/\w+(?=\s*(,|$))/g));
  expect(names).toContain('findRows');
  const code = reference
    .replace(/```.*?```/gs, '')
    .match(/`[^`]+`/g)
    .join(' ');
  expect(names.filter((name) => !new RegExp(`\\b${name}\\b`).test(code))).toEqual([]);
});

test("a plugin that computes a date as it is imported gets the project's time zone", async () => {
  setTimeZone({ name: 'UTC' });
  const file = plugin(`
    import { dayOf } from 'qiping/plugin';
    const title = dayOf(new Date('2026-01-01T20:00Z'));
    export default { name: 'mine', jobs: { dated: { title, schedule: '0 0 * * *', run() {} } } };`);
  expect((await loadRegistry([file])).jobs.get('dated').title).toBe('2026-01-02');
});
