/** A plugin may be plain JavaScript, so what its types promise is checked when it is loaded. */
import { inspect } from 'node:util';
import { isFunction, isString } from 'lodash-es';
import common from '../../../schemas/meta/common.json';
import type { Plugin, Route } from '../../public/call.ts';
import { isObject } from '../../schema/json.ts';
import { suggest } from '../../schema/load/problem.ts';
import { SetupError } from '../errors.ts';

type Rule = [expected: string, holds: (value: unknown) => boolean];

const matches = (pattern: RegExp) => (value: unknown) => isString(value) && pattern.test(value);

const PLUGIN: Record<keyof Plugin, Rule> = {
  name: ['a name of letters, digits and hyphens', matches(/^[a-z][a-z\d-]*$/i)],
  routes: ['a list', (value) => value === undefined || Array.isArray(value)],
  web: ['the path of a folder', (value) => value === undefined || isString(value)],
};

const ROUTE: Record<keyof Route, Rule> = {
  method: ['GET, POST, PUT or DELETE', matches(/^(GET|POST|PUT|DELETE)$/)],
  path: [
    'a path under /api/, /javaApi/ or /swagger/, with no placeholder',
    matches(new RegExp(common.definitions.path.pattern)),
  ],
  access: [
    `who may call it: 'public', 'signedIn' or { page: 'Group/Page' }`,
    (value) =>
      isObject(value)
        ? String(Object.keys(value)) === 'page' && isString(value.page)
        : value === 'public' || value === 'signedIn',
  ],
  handle: ['a function', isFunction],
};

function assertShape(value: unknown, rules: Record<string, Rule>, owner: string): void {
  const known = Object.keys(rules);
  if (!isObject(value))
    throw new SetupError(`${owner} must be { ${known.join(', ')} }, not ${inspect(value, { depth: 0 })}.`);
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
  return plugin;
}
