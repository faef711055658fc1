/** The API as OpenAPI 3.1: what one caller can call, in their region and their language. */
import { readFileSync } from 'node:fs';
import { differenceBy, groupBy, mapKeys, mapValues, sortBy, uniq } from 'lodash-es';
import { PUBLIC } from '../../schema/caller.ts';
import type { OpenApi } from '../../schema/openapi.ts';
import type { ViewContext } from '../../schema/view/value-view.ts';
import type { Route } from '../request-context.ts';
import { takesIdempotencyKey } from '../idempotency/idempotent.ts';
import { packagePath } from '../package-path.ts';
import { Components } from './components.ts';
import type { OperationVariant } from './description.ts';
import { describeImports } from './imports.ts';
import { buildOperation } from './operation.ts';
import { describeReads } from './reads.ts';
import { errorResponses } from './replies.ts';
import { describeWrites } from './writes.ts';
import { getTimeZone } from '../../schema/time-zone.ts';

const TOKENS = { signedIn: 'needed', either: 'optional', public: 'ignored' } as const;

/** A route that does not describe itself is listed all the same. */
function describeRoute(route: Route, context: ViewContext): OperationVariant {
  const { method, path, access, authenticate } = route;
  return {
    tag: context.t('其他接口'),
    ...route.describe?.(context),
    method,
    path: path.replace(/:(\w+)/g, '{$1}').replace('*', '{rest}'),
    takesIdempotencyKey: takesIdempotencyKey(route),
    token: authenticate ? 'own' : TOKENS[typeof access === 'function' ? 'either' : access],
  };
}

function listVariants(context: ViewContext, routes: Route[]): OperationVariant[] {
  const { catalog, caller } = context;
  const ofPages = [...catalog.pages.values()].map(({ list }) => ({ method: 'GET', path: list.address.path }));
  const ofCode = differenceBy(routes, ofPages, ({ method, path }) => method + path.toLowerCase())
    .map((route) => describeRoute(route, context))
    .filter(({ token }) => caller.kind !== PUBLIC || token !== 'needed');
  return [...describeReads(context), ...describeWrites(context), ...describeImports(context), ...ofCode];
}

/** `routes` are the routes written in code. One that serves a page's rows is described as that page. */
export function buildOpenApi(context: ViewContext, routes: Route[]): OpenApi {
  const { catalog, t } = context;
  const variants = listVariants(context, routes);
  const components = new Components();
  const byPath = mapKeys(
    groupBy(variants, ({ path }) => path.toLowerCase()),
    ([first]) => first?.path,
  );
  const paths = mapValues(byPath, (sharing) =>
    mapValues(
      groupBy(sharing, ({ method }) => method.toLowerCase()),
      (same) => components.operation(buildOperation(same as [OperationVariant, ...OperationVariant[]], t)),
    ),
  );
  const responses = mapValues(errorResponses(), (answer) => components.answer(answer));
  const { version } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as { version: string };
  const bearer = { type: 'http', scheme: 'bearer' } as const;
  return {
    openapi: '3.1.0',
    info: {
      title: t(catalog.region.title ?? 'Qiping'),
      version,
      description: [
        t(
          '地址和参数名不分大小写。读取列表也可以用 POST，把参数写成 JSON。不带时区的时间按 {timeZone} 计。',
          { timeZone: getTimeZone().name },
        ),
        ...(catalog.region.codes ? [t('没有凭证的调用由 domain 请求头决定地区。')] : []),
      ].join('\n\n'),
    },
    security: [{ user: [] }],
    tags: uniq(sortBy(variants, ({ page }) => !page).map(({ tag }) => tag)).map((name) => ({ name })),
    paths,
    components: {
      ...components,
      responses,
      securitySchemes: {
        user: { ...bearer, description: t('登录后得到的凭证，或 qiping token 给出的凭证') },
        own: { ...bearer, description: t('这组接口专用的凭证；用户的凭证不能用') },
      },
    },
  };
}
