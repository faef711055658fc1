/** A plugin may be plain JavaScript, so what its types promise is checked when it is loaded. */
import { inspect } from 'node:util';
import { forEach, isBoolean, isFunction, isInteger, isString } from 'lodash-es';
import { isObject } from '../../schema/json.ts';
import { suggest } from '../../schema/load/problem.ts';
import { SetupError } from '../errors.ts';
import type { EntityHooks } from '../hooks.ts';
import type { PluginRoute } from '../plugin-route.ts';
import type { Job, Plugin } from '../plugin.ts';

type Rule = [expected: string, test: (value: unknown) => boolean];

const matches = (pattern: RegExp) => (value: unknown) => isString(value) && pattern.test(value);
const optional = ([expected, test]: Rule): Rule => [expected, (value) => value === undefined || test(value)];

const FUNCTION: Rule = ['a function', isFunction];
const LIST = optional(['a list', Array.isArray]);
const NAMES = optional(['a list of names', (value) => Array.isArray(value) && value.every(isString)]);
const OBJECTS = optional([
  'an object of objects',
  (value) => isObject(value) && Object.values(value).every(isObject),
]);
const FUNCTIONS = optional([
  'an object of functions',
  (value) => isObject(value) && Object.values(value).every(isFunction),
]);

const PLUGIN: Record<keyof Plugin, Rule> = {
  name: ['a name of letters, digits and hyphens', matches(/^[a-z][a-z\d-]*$/i)],
  requires: NAMES,
  routes: LIST,
  hooks: OBJECTS,
  effects: FUNCTIONS,
  jobs: OBJECTS,
  checks: FUNCTIONS,
  web: optional(['the path of a folder', isString]),
  screens: NAMES,
  saveRules: FUNCTIONS,
  issuers: FUNCTIONS,
  identityRules: FUNCTIONS,
  afterImport: optional(FUNCTION),
  stores: OBJECTS,
  authenticate: optional(FUNCTION),
  recognize: optional(FUNCTION),
  findCaller: optional(FUNCTION),
  restoreHooks: LIST,
  extensions: LIST,
  configurationTables: NAMES,
  secretColumns: LIST,
};

const ROUTE: Record<keyof PluginRoute, Rule> = {
  method: ['GET, POST, PUT or DELETE', matches(/^(GET|POST|PUT|DELETE)$/)],
  // A placeholder at the start would take the paths that schemas declare.
  path: [
    'a path such as /api/plugins/loans/:id, with no placeholder right after / or /api/',
    matches(/^(?!(\/api)?\/:)(\/:?[^\s/:*?#]+)+\/?$/i),
  ],
  access: [
    `who may call it: 'public', 'signedIn', 'either' or { page: 'Group/Page' }`,
    (value) =>
      isObject(value)
        ? String(Object.keys(value)) === 'page' && isString(value.page)
        : isFunction(value) || matches(/^(public|signedIn|either)$/)(value),
  ],
  handle: FUNCTION,
  permits: optional(FUNCTION),
  describe: optional(FUNCTION),
  authenticate: optional(FUNCTION),
  idempotency: optional([
    `'inTransaction', 'byHandler' or 'ignored'`,
    matches(/^(inTransaction|byHandler|ignored)$/),
  ]),
  bodyLimit: optional(['a number of bytes', isInteger]),
  takesForm: optional(['true or false', isBoolean]),
};

const HOOKS: Record<keyof EntityHooks, Rule> = {
  beforeSave: optional(FUNCTION),
  afterSave: optional(FUNCTION),
  beforeDelete: optional(FUNCTION),
  afterDelete: optional(FUNCTION),
};

const JOB: Record<keyof Job, Rule> = {
  schedule: ['a cron expression such as "0 7 * * *"', matches(/^\S+( +\S+){4}$/)],
  run: FUNCTION,
  title: optional(['a text', isString]),
};

function assertShape(value: unknown, rules: Record<string, Rule>, owner: string): void {
  const known = Object.keys(rules);
  if (!isObject(value))
    throw new SetupError(
      `${owner} must be { ${known.slice(0, 4).join(', ')}, ... }, not ${inspect(value, { depth: 0 })}.`,
    );
  const unknownKey = Object.keys(value).find((key) => !known.includes(key));
  if (unknownKey)
    throw new SetupError(`${owner} has the unknown key "${unknownKey}". ${suggest(unknownKey, known)}`);
  for (const [key, [expected, test]] of Object.entries(rules))
    if (!test(value[key]))
      throw new SetupError(`${owner} needs as its "${key}" ${expected}. It has ${inspect(value[key])}.`);
}

export function validatePlugin(exported: unknown): Plugin {
  assertShape(exported, PLUGIN, 'The default export');
  const plugin = exported as Plugin;
  plugin.routes?.forEach((route, index) => assertShape(route, ROUTE, `routes[${index}]`));
  forEach(plugin.hooks, (hooks, entity) => assertShape(hooks, HOOKS, `hooks.${entity}`));
  forEach(plugin.jobs, (job, name) => assertShape(job, JOB, `jobs.${name}`));
  return plugin;
}
