/** Serves the routes that plugins declare. */
import { pick } from 'lodash-es';
import { type Caller, publicCaller } from '../../schema/caller.ts';
import { suggest } from '../../schema/load/problem.ts';
import { msg } from '../../schema/messages.ts';
import type { Page } from '../../schema/model.ts';
import { refusal, RequestError } from '../errors.ts';
import { handleIdempotently } from '../idempotency/idempotent.ts';
import { Params } from '../params.ts';
import type { Call, PageParams, PageRows, PluginRoute } from '../plugin-route.ts';
import type { PluginRegistry } from '../plugin.ts';
import { paramsOf } from '../query/list-query.ts';
import { assertGranted, notAllowed, type RequestContext, type Route } from '../request-context.ts';
import { handleRead } from './readers.ts';
import { equalsIgnoringCase } from '../../schema/letter-case.ts';

/** A page's other parameters ask for a workbook, a file or an unmasked value. */
const ROW_PARAMS = ['PageIndex', 'CountPerPage', 'SortField', 'SortOrder'];

/** Throws unless the caller has the page. A public page is always read as the public. */
function contextForPage(context: RequestContext, page: Page): RequestContext {
  const caller = page.publicRoute ? { ...publicCaller, region: context.caller.region } : context.caller;
  assertGranted({ ...context, caller }, page);
  return { ...context, caller };
}

async function readPage<Row>(
  context: RequestContext,
  id: string,
  given: PageParams = {},
): Promise<PageRows<Row>> {
  const { pages } = context.catalog;
  const page = pages.get(id);
  if (!page) throw new Error(`Unknown page "${id}". ${suggest(id, pages.keys())}`);
  if (!page.hasSource && !page.upstream) throw new Error(`The page ${id} has no "source" to read.`);
  const pageContext = contextForPage(context, page);
  const params = new Params(given);
  params.rejectUnknown([...paramsOf(page.list.address, page.list.filters), ...ROW_PARAMS]);
  return (await handleRead({ ...pageContext, params }, { kind: 'page', page })) as PageRows<Row>;
}

/** A handler may put the caller into its reply. The members that only the engine reads then stay out of it. */
function callerToJson(this: Caller): object {
  return pick(this, 'kind', 'role', 'login', 'name', 'unit', 'region');
}

function createCall(context: RequestContext): Call {
  const { catalog, request, params } = context;
  const caller = { ...context.caller, region: catalog.region.code, toJSON: callerToJson };
  return {
    ...context,
    caller,
    query: { ...(request.query as Call['query']) },
    body: request.body,
    param: (name) => params.one(name),
    read: (page, given) => readPage(context, page, given),
    refusal,
  };
}

function isEndpointOfPage({ catalog }: RequestContext, path: string): boolean {
  return [...catalog.pages.values()].some(({ list }) => equalsIgnoringCase(list.address.path, path));
}

function assertCallable({ path, access }: PluginRoute, context: RequestContext): void {
  if (typeof access === 'object') {
    // The page may exist only in another region.
    const page = context.catalog.pages.get(access.page);
    if (!page) throw notAllowed(context);
    contextForPage(context, page);
  }
  // Without this, a page whose rows come from the route would save their JSON as its workbook.
  if (context.params.flag('isExport') && isEndpointOfPage(context, path))
    throw new RequestError(
      'badRequest',
      msg('页面的导出需设为浏览器导出（mode 为 client），插件不能返回文件'),
    );
}

function runHandler(route: PluginRoute, context: RequestContext): unknown {
  const { method, idempotency } = route;
  return handleIdempotently(
    {
      method,
      idempotency: idempotency === 'inTransaction' ? undefined : idempotency,
      async handle(keyed) {
        if (!idempotency) await keyed.idempotency?.lock(keyed.db);
        return route.handle(createCall(keyed));
      },
    },
    context,
  );
}

/** Fastify would send a string as plain text, and nothing for undefined. */
function toBody(result: unknown, { reply }: RequestContext): unknown {
  const isPlain = typeof result === 'string' || result === undefined;
  if (!isPlain || reply.sent || reply.hasHeader('content-type')) return result;
  reply.type('application/json; charset=utf-8');
  return JSON.stringify(result ?? null);
}

/** Fastify's own errors, such as an upload that is too large, are the caller's fault too. */
const isCallersFault = (error: unknown): boolean =>
  error instanceof RequestError || /^FST_/.test(String((error as { code?: string } | undefined)?.code));

export function pluginRoutes({ routes }: PluginRegistry): Route[] {
  return routes.map(({ plugin, ...route }) => ({
    ...route,
    access: typeof route.access === 'object' ? 'signedIn' : route.access,
    idempotency: route.idempotency === 'ignored' ? 'ignored' : 'byHandler',
    async handle(context) {
      assertCallable(route, context);
      try {
        return toBody(await runHandler(route, context), context);
      } catch (cause) {
        if (isCallersFault(cause)) throw cause;
        throw new Error(`The plugin ${plugin} failed in ${route.method} ${route.path}.`, { cause });
      }
    },
  }));
}
