/** Serves the write endpoints that schemas declare. */
import { compact, maxBy, omit, omitBy, toLower, uniq } from 'lodash-es';
import { isGranted, isInActionAudience } from '../../schema/access.ts';
import { isObject, type JsonObject } from '../../schema/json.ts';
import type { WriteEndpoint } from '../../schema/model.ts';
import { STOP_AT_WARNINGS } from '../../schema/protocol.ts';
import type { Progress, WriteReply } from '../../schema/view/views.ts';
import { idempotent } from '../idempotency/idempotent.ts';
import { saveReply } from '../idempotency/record.ts';
import { Params } from '../params.ts';
import { RequestError } from '../errors.ts';
import { runBulkAction } from '../write/run-bulk-action.ts';
import { runAction, dryRunAction } from '../write/run-action.ts';
import { type RequestContext, notAllowed } from '../request-context.ts';
import { withProgress } from './progress.ts';

const OPTIONS = ['Page', 'Action', 'Each', 'progress', 'dryRun', STOP_AT_WARNINGS];

/** When several pages reject a write, the error of the one that got furthest is the most useful. Later codes win. */
const ERROR_PRIORITY: RequestError['code'][] = [
  'notFound',
  'badRequest',
  'forbidden',
  'invalid',
  'conflict',
  'unconfirmed',
];

function omitIgnoringCase(given: object, names: string[]): JsonObject {
  return omitBy(given as JsonObject, (_, key) =>
    names.some((name) => name.toLowerCase() === key.toLowerCase()),
  );
}

/** The writers that match the request and that the caller may use. */
function candidatesFor(context: RequestContext, writers: WriteEndpoint[], fixed: string[]): WriteEndpoint[] {
  const { params, request, catalog, caller } = context;
  const granted = writers.filter(
    ({ page, action }) =>
      (params.one('Page') ?? page.id) === page.id &&
      (params.one('Action') ?? action.name) === action.name &&
      isGranted(catalog, caller, page, action.name) &&
      isInActionAudience(action, caller),
  );
  if (granted.length === 0) throw notAllowed(context);
  const all = { ...(request.query as object), ...(isObject(request.body) && request.body) };
  const given = new Params(omit(all, Object.keys(omitIgnoringCase(all, fixed))));
  for (const name of fixed) {
    given.required(name);
    given.choice(name, uniq(compact(writers.map(({ action }) => action.params[name]))));
  }
  return granted.filter(({ action }) =>
    Object.entries(action.params).every(
      ([name, value]) => given.one(name)?.toLowerCase() === value.toLowerCase(),
    ),
  );
}

function sameActionOnOtherPages(writer: WriteEndpoint, candidates: WriteEndpoint[]): WriteEndpoint[] {
  const { transition } = writer.action;
  return candidates.filter(
    (other) => other !== writer && transition && other.action.transition === transition,
  );
}

/** A request that names no page is handled by the first of the caller's pages that accepts it. */
async function writeWithFirstMatch(
  context: RequestContext,
  candidates: WriteEndpoint[],
  body: unknown,
  onProgress?: (progress: Progress) => void,
): Promise<WriteReply> {
  const errors: RequestError[] = [];
  for (const writer of candidates) {
    try {
      if (context.params.flag('dryRun')) return await dryRunAction(context, writer, body);
      return await (isRowByRow(context, writer, body)
        ? runBulkAction(context, [writer, ...sameActionOnOtherPages(writer, candidates)], body, onProgress)
        : runAction(context, writer, body, saveReply, {
            stopsAtWarnings: context.params.flag(STOP_AT_WARNINGS),
          }));
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      errors.push(error);
    }
  }
  throw maxBy(errors, ({ code }) => ERROR_PRIORITY.indexOf(code)) ?? notAllowed(context);
}

function isRowByRow({ params }: RequestContext, { action }: WriteEndpoint, body: unknown): boolean {
  const hasList =
    isObject(body) &&
    Object.entries(body).some(
      ([key, value]) =>
        /^ids$/i.test(key) || (toLower(key) === toLower(action.namedBy?.name) && Array.isArray(value)),
    );
  return hasList && (action.bulk === 'each' || (action.bulk && params.flag('Each')));
}

export function handleWrite(context: RequestContext, writers: WriteEndpoint[]): unknown {
  const { params, request } = context;
  const fixed = uniq(writers.flatMap(({ action }) => Object.keys(action.params)));
  // Many clients cannot send a body with DELETE, so the query string may identify the rows instead.
  const hasNoBody = request.method === 'DELETE' && request.body === undefined;
  const sent = hasNoBody ? omitIgnoringCase(request.query as object, OPTIONS) : request.body;
  if (!hasNoBody) params.rejectUnknown([...OPTIONS, ...fixed]);
  const candidates = candidatesFor(context, writers, fixed);
  const body = isObject(sent) ? omitIgnoringCase(sent, fixed) : sent;
  return withProgress<WriteReply, Progress>(context, (onProgress) => {
    const run = (keyedContext: RequestContext): Promise<WriteReply> =>
      writeWithFirstMatch(keyedContext, candidates, body, onProgress);
    return params.flag('dryRun') ? run(context) : idempotent(context, run);
  });
}
