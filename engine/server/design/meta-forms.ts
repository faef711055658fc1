/** The designer's forms, derived from the meta-schema of a page. */
import { castArray, mapValues, omit, once } from 'lodash-es';
import type { JsonObject } from '../../schema/json.ts';
import { mergedMetaSchemas } from '../../schema/load/meta-schemas.ts';
import type { Sql } from '../database/database.ts';
import { publishValidator } from '../write/form-validators.ts';
import { FORMS, inputNameOf } from '../../schema/design/forms.ts';
import type { Design } from '../../schema/design/protocol.ts';

const partOf = (schema: JsonObject, ...keys: string[]): JsonObject =>
  keys.reduce((above, key) => (above[key] ?? {}) as JsonObject, schema);

function definitionOf(name: string): JsonObject {
  const { page, common } = mergedMetaSchemas;
  return { ...partOf(common, 'definitions', name), ...partOf(page, 'definitions', name) };
}

function resolved({ $ref, ...own }: JsonObject): JsonObject {
  return $ref ? { ...definitionOf(String($ref).replace(/.*\//, '')), ...own } : own;
}

/** What is inside an object is typed as JSON, and left to `check`. */
function propertyAt(owner: JsonObject, path: string): JsonObject {
  const property = path.split('.').reduce((above, key) => resolved(partOf(above, 'properties', key)), owner);
  const [type = 'string'] = castArray(property.type ?? []);
  return { ...omit(property, 'properties', 'additionalProperties', 'required'), type };
}

const schemas = once(() =>
  mapValues(FORMS, (labels, name) => {
    const owner = name === 'page' ? mergedMetaSchemas.page : definitionOf(name);
    const properties = Object.keys(labels).map(
      (path) => [inputNameOf(path), propertyAt(owner, path)] as const,
    );
    return { type: 'object', properties: Object.fromEntries(properties) };
  }),
);

export async function metaForms(db: Sql): Promise<Design['forms']> {
  const forms = Object.entries(schemas()).map(async ([name, schema]) => [
    name,
    { schema, validatorUrl: await publishValidator(db, schema) },
  ]);
  return Object.fromEntries(await Promise.all(forms)) as Design['forms'];
}
