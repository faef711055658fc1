/** OpenAPI has one operation for each method and path, so the variants that share one are merged here. */
import { compact, groupBy, isEmpty, map, omit, uniq, uniqBy } from 'lodash-es';
import {
  type Content,
  JSON_TYPE,
  type Operation,
  type Parameter,
  type Schema,
} from '../../schema/openapi.ts';
import type { Translate } from '../../schema/messages.ts';
import { BACKGROUND, IDEMPOTENCY_DAYS, IDEMPOTENCY_HEADER, placeholdersOf } from '../../schema/protocol.ts';
import { withParams } from '../../schema/url.ts';
import type { OperationVariant } from './description.ts';
import { TEXT } from './json-schemas.ts';

const COMMON_ERRORS = [400, 401, 403, 404, 429, 500];

const SECURITY: Record<OperationVariant['token'], Operation['security']> = {
  needed: undefined,
  optional: [{}, { user: [] }],
  ignored: [],
  own: [{ own: [] }],
};

const distinct = (schemas: Schema[]): Schema[] =>
  uniqBy(schemas, (schema) => schema.$id ?? JSON.stringify(omit(schema, 'title', 'description')));

function anyOf(schemas: Schema[]): Schema | undefined {
  const all = distinct(schemas);
  return all.length > 1 ? { anyOf: all } : all[0];
}

/** Enums are merged into one enum, and other schemas into an `anyOf`. */
function mergeSchemas(schemas: Schema[]): Schema {
  const all = distinct(schemas);
  const [first = {}] = all;
  if (all.length === 1) return first;
  if (all.every(({ items }) => items)) return { ...first, items: mergeSchemas(compact(map(all, 'items'))) };
  if (all.every((each) => each.enum && each.type === first.type))
    return { ...first, enum: uniq(all.flatMap((each) => each.enum ?? [])) };
  return { title: first.title, anyOf: all };
}

function queryParameters(variants: OperationVariant[], t: Translate): Parameter[] {
  const given = variants.flatMap((variant) =>
    map(variant.query?.properties, (schema, name) => ({
      use: variant,
      name,
      schema,
      isNeeded: variant.query?.required?.includes(name),
    })),
  );
  return Object.values(groupBy(given, ({ name }) => name.toLowerCase())).map((same) => {
    const { title, description, ...schema } = mergeSchemas(map(same, 'schema'));
    const pageIds = uniq(compact(same.map(({ use: variant }) => variant.page?.id)));
    const isPartial = pageIds.length < uniq(compact(variants.map(({ page }) => page?.id))).length;
    const notes = compact([
      title,
      description,
      isPartial && t('仅用于 {pages}', { pages: pageIds.join(', ') }),
    ]);
    return {
      name: same[0]?.name ?? '',
      in: 'query',
      required:
        (same.length === variants.length && same.every(({ isNeeded: isRequired }) => isRequired)) ||
        undefined,
      description: notes.join('; ') || undefined,
      schema: isPartial ? omit(schema, '$id') : schema,
    };
  });
}

function idempotencyKey(t: Translate): Parameter {
  return {
    name: IDEMPOTENCY_HEADER,
    in: 'header',
    description: t(
      '每次写入用一个新的随机值，重试时不变。{days} 天内重试得到第一次的答复；内容不同则是 409 alreadySaved',
      { days: IDEMPOTENCY_DAYS },
    ),
    schema: { $id: 'IdempotencyKey', ...TEXT, maxLength: 255 },
  };
}

function responseContent(variants: OperationVariant[]): Content | undefined {
  const schema = anyOf(variants.flatMap(({ replies = [] }) => replies));
  const files = variants.flatMap(({ files: types = [] }) => types.map((type) => [type, {}] as const));
  return schema || files.length > 0
    ? { ...(schema && { [JSON_TYPE]: { schema } }), ...Object.fromEntries(files) }
    : undefined;
}

export function buildOperation(variants: [OperationVariant, ...OperationVariant[]], t: Translate): Operation {
  const [{ method, path, tag, summary, token, isUpload }] = variants;
  const pages = variants.flatMap(({ page, summary: title = '', fixed: params = {} }) =>
    page ? { id: page.id, title, params } : [],
  );
  const choices = pages.map(({ id, title, params }) => `- ${title} (${id}): \`${withParams(path, params)}\``);
  const notes = [
    ...uniq(compact(map(variants, 'description'))),
    ...(pages.length > 1 ? [choices.join('\n')] : []),
  ];
  const body = anyOf(compact(map(variants, 'body')));
  const takesKey = variants.some(
    (variant) => variant.takesIdempotencyKey ?? variant.query?.properties?.[BACKGROUND],
  );
  const errors = [
    ...COMMON_ERRORS,
    ...(takesKey ? [409] : []),
    ...variants.flatMap((variant) => variant.errors ?? []),
  ];
  return {
    operationId: method.toLowerCase() + path.replace(/\W/g, '_'),
    tags: uniq([tag, ...map(variants, 'tag')]),
    summary,
    description: notes.join('\n\n') || undefined,
    security: SECURITY[variants.every((variant) => variant.token === token) ? token : 'optional'],
    parameters: [
      ...placeholdersOf(path).map((name): Parameter => ({ name, in: 'path', required: true, schema: TEXT })),
      ...queryParameters(variants, t),
      ...(takesKey ? [idempotencyKey(t)] : []),
    ],
    requestBody: body && {
      required: true,
      content: { [isUpload ? 'multipart/form-data' : JSON_TYPE]: { schema: body } },
    },
    responses: {
      200: { description: t('成功'), content: responseContent(variants) },
      ...Object.fromEntries(errors.map((status) => [status, { $ref: `#/components/responses/${status}` }])),
    },
    'x-pages': isEmpty(pages) ? undefined : pages,
  };
}
