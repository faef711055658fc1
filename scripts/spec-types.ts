import { compile } from 'json-schema-to-typescript';
import { mapKeys, omit } from 'lodash-es';
import { resolveConfig } from 'prettier';
import type { JsonObject } from '../engine/schema/json.ts';
import { mergedMetaSchemas } from '../engine/schema/load/meta-schemas.ts';

export const SPEC_TYPES_FILE = 'engine/schema/spec.generated.ts';

/** The TypeScript types of merged documents: one for each meta-schema and each of their definitions. */
export async function specTypes(): Promise<string> {
  const parts = Object.entries(mergedMetaSchemas).map(([name, meta]) => ({
    ...(name !== 'common' && { [name]: omit(meta, '$schema', 'definitions') }),
    ...(meta.definitions as JsonObject | undefined),
  }));
  const definitions = mapKeys(Object.assign({}, ...parts) as JsonObject, (_, name) => `${name}Spec`);
  // A description beside a $ref would make the generator copy the type under a numbered name.
  const bundle = JSON.stringify({ type: 'object', additionalProperties: false, definitions })
    .replace(/"description":"(?:[^"\\]|\\.)*",(?="\$ref")/g, '')
    .replace(/"\$ref":"[\w.]*#\/definitions\/(\w+)"/g, '"$$ref":"#/definitions/$1Spec"');
  const types = await compile(JSON.parse(bundle) as object, 'Root', {
    bannerComment: '// Generated from schemas/meta/ by `npm run generate`. Do not edit.',
    unreachableDefinitions: true,
    style: (await resolveConfig(SPEC_TYPES_FILE)) ?? {},
  });
  return types
    .replace('export interface Root {}\n', '')
    .replace(/( \*\n)? \* This interface was referenced by.*\n.*via the `definition`.*\n/g, '')
    .replaceAll('/**\n */\n', '');
}
