/** Swagger UI takes many seconds over a document with hundreds of operations, so it is given a part at a time. */
import { isEmpty, mapValues, pick, pickBy } from 'lodash-es';
import type { OpenApi } from '../../schema/openapi.ts';

const MAX_FOUND = 100;
const SCHEMA_REFERENCE = /"#\/components\/schemas\/([^"/]+)/g;

export interface OperationFilter {
  tag?: string;
  /** Words that must all be in an operation's method, path, id, summary or tag. It takes the place of `tag`. */
  search?: string;
}

/** The schemas that a part of the document refers to, directly or through other schemas. */
function findUsedSchemas(
  part: unknown,
  schemas: Record<string, unknown>,
  used = new Set<string>(),
): string[] {
  for (const [, name = ''] of JSON.stringify(part ?? null).matchAll(SCHEMA_REFERENCE))
    if (!used.has(name)) findUsedSchemas(schemas[name], schemas, used.add(name));
  return [...used];
}

/** Returns a valid document with only the matching operations. A search keeps its first matches, and counts the rest. */
export function selectOperations(
  document: OpenApi,
  { tag, search }: OperationFilter,
): { document: OpenApi; omittedCount: number } {
  const words = search?.toLowerCase().match(/\S+/g);
  const matching = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).flatMap(([method, operation]) => {
      const { operationId, summary, tags } = operation;
      const text = [method, path, operationId, summary, ...tags].join(' ').toLowerCase();
      const isMatch = words ? words.every((word) => text.includes(word)) : tags[0] === tag;
      return isMatch ? [operation] : [];
    }),
  );
  const kept = words ? matching.slice(0, MAX_FOUND) : matching;
  const paths = pickBy(
    mapValues(document.paths, (methods) => pickBy(methods, (operation) => kept.includes(operation))),
    (methods) => !isEmpty(methods),
  );
  const { schemas, ...otherComponents } = document.components;
  return {
    document: {
      ...document,
      paths,
      tags: document.tags.filter(({ name }) => kept.some(({ tags }) => tags.includes(name))),
      components: {
        ...otherComponents,
        schemas: pick(schemas, findUsedSchemas([paths, otherComponents], schemas)),
      },
    },
    omittedCount: matching.length - kept.length,
  };
}
