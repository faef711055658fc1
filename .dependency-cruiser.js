/** The import rules that `npm run lint` enforces. Imports of types count like any other. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';

/** The subfolders of engine/server from the top down. Each imports only those on later lines. */
const SERVER_LAYERS = [
  ['plugin-loader', 'design'],
  ['http', 'settings'],
  ['jobs', 'openapi', 'upstream', 'backup'],
  ['import'],
  ['export'],
  ['write'],
  ['report', 'notifications', 'documents'],
  ['query'],
  ['files', 'idempotency', 'outbox'],
  ['database'],
];

const SCHEMA_LAYERS = [['design'], ['configure', 'view'], ['link'], ['load', 'field-types']];

const WEB_LAYERS = [
  ['app', 'document', 'openapi'],
  ['shell'],
  ['dashboard'],
  ['report'],
  ['list'],
  ['detail', 'form', 'import', 'inbox'],
  ['inputs', 'jobs', 'print', 'values', 'watch'],
  ['plugin-loader', 'table'],
];

const BROWSER_CODE = '^(engine/(web|schema)|plugins/[^/]+/web|app/web)/';
const WEB_CODE = '^(engine/web|plugins/[^/]+/web|app/web)/';

const forbid = (name, comment, from, to) => ({ name, comment, severity: 'error', from, to });

/**
 * The files directly in `folder` are its bottom layer, and import no subfolder. A subfolder that is not listed cannot
 * be imported by a listed one, so a new one has to be given its place.
 */
function layerRules(folder, layers) {
  const subfolders = (names) => `^${folder}/(${names.join('|')})/`;
  const anySubfolder = `^${folder}/[^/]+/`;
  return [
    forbid(
      'layers',
      `The files directly in ${folder} are shared by its subfolders, so they import none of them.`,
      { path: `^${folder}/[^/]+$` },
      { path: anySubfolder },
    ),
    ...layers.flatMap((layer, index) =>
      layer.map((name) =>
        forbid(
          'layers',
          `Imports in ${folder} run ${layers.map((names) => names.join(', ')).join(' -> ')}.`,
          { path: subfolders([name]) },
          { path: anySubfolder, pathNot: subfolders([name, ...layers.slice(index + 1).flat()]) },
        ),
      ),
    ),
  ];
}

/** The `requires` of a plugin. It is read from the text, since importing the plugin would load the whole engine. */
function requiredBy(plugin) {
  const entry = `plugins/${plugin}/server/index.ts`;
  const list = existsSync(entry) ? /requires: \[([^\]]*)\]/.exec(readFileSync(entry, 'utf8'))?.[1] : '';
  return list?.match(/[\w-]+/g) ?? [];
}

/** Our plugins have what a project's plugins have: the two public modules, and the plugins that they require. */
const PLUGIN_RULES = [
  forbid(
    'plugin-api-only',
    'A plugin imports the engine only as qiping/plugin and qiping/web.',
    { path: '^plugins/' },
    { path: '^engine/', pathNot: '^engine/public/(plugin|web)\\.' },
  ),
  forbid(
    'plugin-entries-only',
    'Another plugin is imported through its index.ts, server/index.ts or web/index.ts.',
    { path: '^plugins/([^/]+)/' },
    { path: '^plugins/', pathNot: ['^plugins/$1/', '^plugins/[^/]+/(server/|web/)?index\\.tsx?$'] },
  ),
  ...readdirSync('plugins').map((plugin) =>
    forbid(
      'plugin-requires',
      `Add the imported plugin to "requires" in plugins/${plugin}/server/index.ts.`,
      { path: `^plugins/${plugin}/` },
      { path: '^plugins/', pathNot: `^plugins/(${[plugin, ...requiredBy(plugin)].join('|')})/` },
    ),
  ),
];

export default {
  forbidden: [
    {
      ...forbid('no-folder-cycle', 'Move what both folders need into a third.', {}, { circular: true }),
      scope: 'folder',
    },
    forbid(
      'engine-stands-alone',
      'Imports run app -> plugins -> engine.',
      { path: '^engine/' },
      { path: '^(plugins|app)/' },
    ),
    forbid(
      'plugins-below-app',
      'Imports run app -> plugins -> engine.',
      { path: '^plugins/' },
      { path: '^app/' },
    ),
    forbid(
      'no-server-code-in-browser',
      'This code runs in the browser.',
      { path: BROWSER_CODE },
      { path: '^(engine/(server|testing)|plugins/[^/]+/server)/' },
    ),
    forbid(
      'no-node-in-browser',
      'This code runs in the browser.',
      { path: BROWSER_CODE },
      { dependencyTypes: ['core'] },
    ),
    forbid(
      'no-web-code-on-server',
      'This code runs on the server.',
      { path: '^(engine|plugins)/', pathNot: [WEB_CODE, '^engine/public/web'] },
      { path: WEB_CODE },
    ),
    forbid(
      'plain-sql-builder',
      'Roll-ups and Citus belong in engine/server/query/rewrite.',
      { path: '^engine/server/(query/(sql|tree)/|report/(aggregates|grouped-sql)\\.ts)' },
      { path: '^engine/server/(query/(rewrite/|[^/]+$)|database/(rollup|shards))' },
    ),
    ...PLUGIN_RULES,
    ...layerRules('engine/server', SERVER_LAYERS),
    ...layerRules('engine/schema', SCHEMA_LAYERS),
    ...layerRules('engine/web', WEB_LAYERS),
  ],
  options: {
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    exclude: 'node_modules',
    skipAnalysisNotInRules: true,
  },
};
