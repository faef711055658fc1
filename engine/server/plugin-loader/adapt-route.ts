/** A plugin's route sees none of the engine's own types, which are then free to change. */
import { cloneDeep, pick } from 'lodash-es';
import type * as api from '../../public/call.ts';
import { publicCaller } from '../../schema/caller.ts';
import { suggest } from '../../schema/load/problem.ts';
import type { Page } from '../../schema/model.ts';
import { msg } from '../../schema/messages.ts';
import { type RequestContext, assertGranted, notAllowed, type Route } from '../request-context.ts';
import { handleRead } from '../http/readers.ts';
import { idempotent } from '../idempotency/idempotent.ts';
import { paramsOf } from '../query/list-query.ts';
import { Params } from '../params.ts';
import { RequestError } from '../errors.ts';

/** A page's other parameters ask for a workbook, a file or an unmasked value. */
const ROW_PARAMS = ['PageIndex', 'CountPerPage', 'SortField', 'SortOrder'];

/** The call as one to this page, which its caller must have. A public page is always answered as the public. */
function admitTo(page: Page, call: RequestContext): RequestContext {
  const caller = page.publicRoute ? { ...publicCaller, region: call.caller.region } : call.caller;
  assertGranted({ ...call, caller }, page);
  return { ...call, caller };
}

async function read<R>(call: RequestContext, id: string, given: api.Params = {}): Promise<api.Rows<R>> {
  const { pages } = call.catalog;
  const page = pages.get(id);
  if (!page) throw new Error(`Unknown page "${id}". ${suggest(id, pages.keys())}`);
  if (!page.hasSource && !page.upstream) throw new Error(`The page ${id} has no "source" to read.`);
  const toPage = admitTo(page, call);
  const params = new Params(given);
  params.rejectUnknown([...paramsOf(page.list.address, page.list.filters), ...ROW_PARAMS]);
  const reply = await handleRead({ ...toPage, params }, { kind: 'page', page });
  // A list's reply is JSON text already.
  return (typeof reply === 'string' ? JSON.parse(reply) : reply) as api.Rows<R>;
}

function callView(call: RequestContext): api.Call {
  const { caller, catalog, request, params, t } = call;
  return {
    caller: {
      ...cloneDeep(pick(caller, 'kind', 'role', 'login', 'name', 'unit')),
      region: catalog.region.code,
    },
    query: { ...(request.query as api.Call['query']) },
    body: request.body,
    param: (name) => params.one(name),
    read: (page, given) => read(call, page, given),
    t,
    refusal: (code, message, values) => new RequestError(code, msg(message, values)),
  };
}

async function runHandler(plugin: string, route: api.Route, call: RequestContext): Promise<string> {
  // A plugin writes where no transaction of ours reaches, so the key is committed before it starts.
  await call.idempotency?.lock(call.db);
  try {
    return JSON.stringify((await route.handle(callView(call))) ?? null);
  } catch (cause) {
    if (cause instanceof RequestError) throw cause;
    throw new Error(`The plugin ${plugin} failed in ${route.method} ${route.path}.`, { cause });
  }
}

export function adaptRoute(plugin: string, route: api.Route): Route {
  const { method, path, access } = route;
  return {
    method,
    path,
    access: typeof access === 'string' ? access : 'signedIn',
    idempotency: 'byHandler',
    async handle(call) {
      if (typeof access === 'object') {
        // It may be a page of another region alone.
        const page = call.catalog.pages.get(access.page);
        if (!page) throw notAllowed(call);
        admitTo(page, call);
      }
      if (call.params.flag('isExport'))
        throw new RequestError(
          'badRequest',
          msg('页面的导出需设为浏览器导出（mode 为 client），插件不能返回文件'),
        );
      const run = (keyed: RequestContext): Promise<string> => runHandler(plugin, route, keyed);
      const body = await (method === 'GET' ? run(call) : idempotent(call, run));
      call.reply.type('application/json; charset=utf-8');
      return body;
    },
  };
}
