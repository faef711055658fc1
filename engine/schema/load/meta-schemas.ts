import { Ajv } from 'ajv';
import { mapKeys, mapValues, once } from 'lodash-es';
import common from '../../../schemas/meta/common.json';
import dashboard from '../../../schemas/meta/dashboard.json';
import dictionary from '../../../schemas/meta/dictionary.json';
import entity from '../../../schemas/meta/entity.json';
import locale from '../../../schemas/meta/locale.json';
import menu from '../../../schemas/meta/menu.json';
import module from '../../../schemas/meta/module.json';
import organisation from '../../../schemas/meta/organisation.json';
import page from '../../../schemas/meta/page.json';
import project from '../../../schemas/meta/project.json';
import region from '../../../schemas/meta/region.json';
import role from '../../../schemas/meta/role.json';
import { isObject, type Json, type JsonObject } from '../json.ts';

/**
 * The files in meta/ describe patches, because those are what people edit: entries may be null and nothing is required.
 * This converts such a schema into the schema of a merged document.
 */
function toMergedSchema(schema: unknown): Json {
  if (Array.isArray(schema)) return schema.filter((each) => String(each) !== 'null').map(toMergedSchema);
  if (!isObject(schema)) return schema as Json;
  return mapKeys(mapValues(schema, toMergedSchema), (_, key) => key.replace(/OnceMerged$/, ''));
}

const metaSchemas = {
  common,
  dashboard,
  dictionary,
  entity,
  locale,
  menu,
  module,
  organisation,
  page,
  project,
  region,
  role,
};

export type MetaSchemaName = keyof typeof metaSchemas;

export const mergedMetaSchemas = mapValues(metaSchemas, toMergedSchema) as Record<MetaSchemaName, JsonObject>;

export const getMetaAjv = once((): Ajv => {
  const ajv = new Ajv({
    allErrors: true,
    verbose: true,
    allowUnionTypes: true,
    inlineRefs: false,
    keywords: Object.keys(module.definitions.regionKey.properties),
    code: { optimize: false, source: true, esm: true },
  });
  for (const [name, meta] of Object.entries(mergedMetaSchemas)) ajv.addSchema(meta, `${name}.json`);
  return ajv;
});
