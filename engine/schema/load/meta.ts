import type { ErrorObject, ValidateFunction } from 'ajv';
import { attempt, isError, memoize, unset } from 'lodash-es';
import region from '../../../schemas/meta/region.json';
import type { Json, JsonObject } from '../json.ts';
import { getMetaAjv, mergedMetaSchemas, type MetaSchemaName } from './meta-schemas.ts';
import { getMetaValidator } from './meta-validators.ts';
import { suggest } from './problem.ts';
import type { SourceLocation } from './source-location.ts';

function describeAjvError({ keyword, params, data, message = 'is not valid' }: ErrorObject): string {
  if (keyword === 'required') return `"${String(params.missingProperty)}" is missing. Add it.`;
  if (keyword !== 'enum') return `${JSON.stringify(data).slice(0, 40)} ${message}.`;
  const allowed = (params.allowedValues as Json[]).map(String);
  return `Unknown value ${JSON.stringify(data)}. ${suggest(String(data), allowed)}`;
}

/** A meta-schema with further keys at its top. */
const compileWithKeys = memoize(
  (meta: MetaSchemaName, keys: object): ValidateFunction => {
    const schema = mergedMetaSchemas[meta];
    const properties = { ...keys, ...(schema.properties as JsonObject) };
    return getMetaAjv().compile({ ...schema, properties });
  },
  (meta, keys) => meta + JSON.stringify(keys),
);

/** What keeps a module from adding this key to region.json, if anything does. */
export function validateRegionKey(name: string, schema: object): string | undefined {
  if (name in region.properties || name === 'code')
    return `region.json has "${name}" already. Use another name.`;
  // Ajv caches a schema before it validates it, so `compile` alone would report an invalid one only once.
  const compiled = attempt(() => getMetaAjv().validateSchema(schema, true) && getMetaAjv().compile(schema));
  return isError(compiled) ? `This is not a valid JSON Schema: ${compiled.message}` : undefined;
}

const validDocuments = new WeakSet<JsonObject>();

/**
 * Validates a document against its meta-schema and reports the errors. Returns the document if it can still be linked.
 * Unknown keys are removed from a copy, so that linking can go on and find other mistakes.
 */
export function validateDocument(
  document: JsonObject,
  meta: MetaSchemaName,
  location: SourceLocation,
  moreKeys?: object,
): JsonObject | undefined {
  if (validDocuments.has(document)) return document;
  const validate = moreKeys ? compileWithKeys(meta, moreKeys) : getMetaValidator(meta);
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
