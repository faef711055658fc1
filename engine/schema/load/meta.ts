import { Ajv, type ErrorObject, type ValidateFunction } from 'ajv';
import { attempt, isError, mapKeys, mapValues, memoize, once, unset } from 'lodash-es';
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
import { suggest } from './problem.ts';
import type { SourceLocation } from './source-location.ts';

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
export const mergedMetaSchemas = mapValues(metaSchemas, toMergedSchema) as Record<
  keyof typeof metaSchemas,
  JsonObject
>;

const metaValidator = once((): Ajv => {
  const ajv = new Ajv({
    allErrors: true,
    verbose: true,
    allowUnionTypes: true,
    inlineRefs: false,
    keywords: Object.keys(module.definitions.regionKey.properties),
    code: { optimize: false },
  });
  for (const [name, meta] of Object.entries(mergedMetaSchemas)) ajv.addSchema(meta, `${name}.json`);
  return ajv;
});

function describeAjvError({ keyword, params, data, message = 'is not valid' }: ErrorObject): string {
  if (keyword === 'required') return `"${String(params.missingProperty)}" is missing. Add it.`;
  if (keyword !== 'enum') return `${JSON.stringify(data).slice(0, 40)} ${message}.`;
  const allowed = (params.allowedValues as Json[]).map(String);
  return `Unknown value ${JSON.stringify(data)}. ${suggest(String(data), allowed)}`;
}

/** A meta-schema with further keys at its top. */
const compileWithKeys = memoize(
  (meta: keyof typeof metaSchemas, keys: object): ValidateFunction => {
    const schema = mergedMetaSchemas[meta];
    const properties = { ...keys, ...(schema.properties as JsonObject) };
    return metaValidator().compile({ ...schema, properties });
  },
  (meta, keys) => meta + JSON.stringify(keys),
);

/** What keeps a module from adding this key to region.json, if anything does. */
export function validateRegionKey(name: string, schema: object): string | undefined {
  if (name in region.properties || name === 'code')
    return `region.json has "${name}" already. Use another name.`;
  const compiled = attempt(() => metaValidator().compile(schema));
  return isError(compiled) ? `This is not a valid JSON Schema: ${compiled.message}` : undefined;
}

const validDocuments = new WeakSet<JsonObject>();

/**
 * Validates a document against its meta-schema and reports the errors. Returns the document if it can still be linked.
 * Unknown keys are removed from a copy, so that linking can go on and find other mistakes.
 */
export function validateDocument(
  document: JsonObject,
  meta: keyof typeof metaSchemas,
  location: SourceLocation,
  moreKeys?: object,
): JsonObject | undefined {
  if (validDocuments.has(document)) return document;
  const validate = moreKeys
    ? compileWithKeys(meta, moreKeys)
    : (metaValidator().getSchema(`${meta}.json`) as ValidateFunction);
  if (validate(document)) {
    // Further keys come from other files, which may change while this one does not.
    if (!moreKeys) validDocuments.add(document);
    return document;
  }
  const copy = structuredClone(document);
  let usable = true;
  for (const error of validate.errors ?? []) {
    const keys = error.instancePath
      .split('/')
      .slice(1)
      .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
    if (error.keyword === 'additionalProperties') {
      const key = String(error.params.additionalProperty);
      const known = Object.keys((error.parentSchema?.properties ?? {}) as object);
      location.at(...keys, key).report(`Unknown key "${key}". ${suggest(key, known)}`);
      unset(copy, [...keys, key]);
    } else {
      location.at(...keys).report(describeAjvError(error));
      usable = false;
    }
  }
  return usable ? copy : undefined;
}
