/** Serves the write endpoints that schemas declare. */
import { compact, maxBy, omit, omitBy, toLower, uniq } from 'lodash-es';
import { isGranted, isMeantFor } from '../../schema/access.ts';
import { isObject, type JsonObject } from '../../schema/json.ts';
import type { Writer } from '../../schema/model.ts';
import type { Progress, WriteReply } from '../../schema/view/views.ts';
import { idempotent } from '../idempotency/idempotent.ts';
import { saveReply } from '../idempotency/record.ts';
import { Params } from '../query/params.ts';
import { Refusal } from '../refusal.ts';
import { performEach } from '../write/perform-each.ts';
import { perform, tryOut } from '../write/perform.ts';
import { type Call, notAllowed } from './call.ts';
import { withProgress } from './progress.ts';

const OPTIONS = ['Page', 'Action', 'Each', 'progress', 'dryRun'];

/** When several pages reject a write, the error of the one that got furthest is the most useful. Later codes win. */
const FURTHEST: Refusal['code'][] = ['notFound', 'badRequest', 'forbidden', 'invalid', 'conflict'];

function leaveOut(given: object, names: string[]): JsonObject {
  return omitBy(given as JsonObject, (_, key) =>
    names.some((name) => name.toLowerCase() === key.toLowerCase()),
  );
}

/** The writers that match the request and that the caller may use. */
function candidatesFor(call: Call, writers: Writer[], fixed: string[]): Writer[] {
  const { params, request, catalog, caller } = call;
  const granted = writers.filter(
    ({ page, action }) =>
      (params.one('Page') ?? page.id) === page.id &&
      (params.one('Action') ?? action.name) === action.name &&
      isGranted(catalog, caller, page, action.name) &&
      isMeantFor(action, caller),
  );
  if (granted.length === 0) throw notAllowed(call);
  const all = { ...(request.query as object), ...(isObject(request.body) && request.body) };
  const given = new Params(omit(all, Object.keys(leaveOut(all, fixed))));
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

function othersLike(writer: Writer, candidates: Writer[]): Writer[] {
  const { transition } = writer.action;
  return candidates.filter(
    (other) => other !== writer && transition && other.action.transition === transition,
  );
}

/** A request that names no page is handled by the first of the caller's pages that accepts it. */
async function performAny(
  call: Call,
  candidates: Writer[],
  body: unknown,
  onProgress?: (progress: Progress) => void,
): Promise<WriteReply> {
  const refusals: Refusal[] = [];
  for (const writer of candidates) {
    try {
      if (call.params.flag('dryRun')) return await tryOut(call, writer, body);
      return await (isRowByRow(call, writer, body)
        ? performEach(call, [writer, ...othersLike(writer, candidates)], body, onProgress)
        : perform(call, writer, body, saveReply));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refusals.push(error);
    }
  }
  throw maxBy(refusals, ({ code }) => FURTHEST.indexOf(code)) ?? notAllowed(call);
}

function isRowByRow({ params }: Call, { action }: Writer, body: unknown): boolean {
  const hasList =
    isObject(body) &&
    Object.entries(body).some(
      ([key, value]) =>
        /^ids$/i.test(key) || (toLower(key) === toLower(action.namedBy?.name) && Array.isArray(value)),
    );
  return hasList && (action.bulk === 'each' || (action.bulk && params.flag('Each')));
}

export function write(call: Call, writers: Writer[]): unknown {
  const { params, request } = call;
  const fixed = uniq(writers.flatMap(({ action }) => Object.keys(action.params)));
  // Many clients cannot send a body with DELETE, so the query string may identify the rows instead.
  const isBare = request.method === 'DELETE' && request.body === undefined;
  const sent = isBare ? leaveOut(request.query as object, OPTIONS) : request.body;
  if (!isBare) params.refuseOthersThan([...OPTIONS, ...fixed]);
  const candidates = candidatesFor(call, writers, fixed);
  const body = isObject(sent) ? leaveOut(sent, fixed) : sent;
  return withProgress<WriteReply, Progress>(call, (onProgress) => {
    const run = (keyed: Call): Promise<WriteReply> => performAny(keyed, candidates, body, onProgress);
    return params.flag('dryRun') ? run(call) : idempotent(call, run);
  });
}
