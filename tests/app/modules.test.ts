/** Each gas module works with only the modules that it requires. */
import { readFileSync } from 'node:fs';
import { intersection, map, uniq } from 'lodash-es';
import { expect, test } from 'vitest';
import { GAS_PLATFORM, modulesOf } from '../../app/project.ts';
import { loadSchemas } from '../support/registry.ts';
import { sourceFiles } from '../support/source-texts.ts';

const ENTITY_ARGUMENT = /(?:entities,|entities\.get\(|[cC]ontext,|Row<|unscoped,|['"]\),)\s*'(\w+)'/g;
const TABLE_IN_SQL = /\b(?:from|join|update|into) (\w+)/g;

const everyEntity = [...loadSchemas({}).catalog().entities.values()];
const gasModules = modulesOf({}).filter(({ name }) => name !== 'core');

function findNames(plugins, pattern) {
  const code = sourceFiles(...plugins.map((name) => `plugins/${name}`))
    .map((file) => readFileSync(file, 'utf8').replace(/\/\*.*?\*\/|^\s*\/\/.*?$/gms, ''))
    .join('\n');
  return uniq(map([...code.matchAll(pattern)], 1));
}

test.each(gasModules)(
  '$name links, and its plugins name no entity or table of a module above it',
  ({ name, plugins }) => {
    const schemas = loadSchemas({ project: { ...GAS_PLATFORM, modules: [name] } });
    const { entities } = schemas.catalog();
    const absent = everyEntity.filter((entity) => !entities.has(entity.name));
    expect(schemas.check()).toEqual([]);
    expect(intersection(findNames(plugins, ENTITY_ARGUMENT), map(absent, 'name'))).toEqual([]);
    expect(intersection(findNames(plugins, TABLE_IN_SQL), map(absent, 'table'))).toEqual([]);
  },
);
