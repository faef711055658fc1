/** Runs a write at most once for each `Idempotency-Key`, and gives a retry the first reply. */
import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { isObjectLike, isPlainObject, mapKeys, noop, omit, sortBy } from 'lodash-es';
import { PUBLIC } from '../../schema/caller.ts';
import { isObject } from '../../schema/json.ts';
import { msg } from '../../schema/messages.ts';
import { IDEMPOTENCY_HEADER, STOP_AT_WARNINGS } from '../../schema/protocol.ts';
import { runInTransaction } from '../audit-log.ts';
import { type RequestContext, pathOf, type Route, bearerTokenOf } from '../request-context.ts';
import { DatabaseUnavailableError, RequestError, ignoreDatabaseUnavailable } from '../errors.ts';
import { networkOf } from '../network.ts';
import { findRecord, IdempotencyAttempt, type KeyedRequest, KeyTakenError, saveReply } from './record.ts';
import { decryptReply, hmac } from './stored-reply.ts';

const VALID_KEY = /^[\x20-\x7e]{1,255}$/;
/** How long a retry waits for the first request, counted from its start, if that saves its reply after its commit. */
const WAIT_SECONDS = 15;
const POLL_MS = 100;

interface Options {
  /** Used when the header is absent. A plain HTML form cannot send headers. */
  defaultKey?: string;
  /** What is compared, if not the request's body. */
  content?: unknown;
  /** A multipart request's file. */
  file?: Buffer;
}

function keyOf({ request }: RequestContext): string | undefined {
  const key = request.headers[IDEMPOTENCY_HEADER.toLowerCase()];
  return key ? String(key) : undefined;
}

/** Sorts keys, so that their order does not change the fingerprint. */
function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (_, member: unknown) =>
    isObject(member) ? Object.fromEntries(sortBy(Object.entries(member), 0)) : member,
  );
}

function keyedRequest(
  context: RequestContext,
  key: string,
  { content = context.request.body, file }: Options,
): KeyedRequest {
  if (!VALID_KEY.test(key))
    throw new RequestError('badRequest', msg('Idempotency-Key 应是不超过 255 个 ASCII 字符的文字'));
  const { caller, request, address } = context;
  const identity =
    caller.kind === PUBLIC
      ? [PUBLIC, networkOf(address)]
      : [caller.kind, caller.login, caller.unit?.id, caller.operator?.login];
  // Neither of these changes what is saved.
  const query = omit(
    mapKeys(request.query as object, (_, name) => name.toLowerCase()),
    'progress',
    STOP_AT_WARNINGS.toLowerCase(),
  );
  const fileHash = file && createHash('sha256').update(file).digest('hex');
  const requestJson = canonicalJson([
    request.method,
    pathOf(request).toLowerCase(),
    query,
    content,
    fileHash,
  ]);
  return {
    idempotencyKey: key,
    token: bearerTokenOf(request) ?? '',
    id: hmac(key, 'id', identity).toString('base64'),
    fingerprint: hmac(key, 'fingerprint', requestJson).toString('base64'),
  };
}

/** A stream or a redirect cannot be sent again. */
const isJson = (reply: unknown): boolean =>
  !isObjectLike(reply) || isPlainObject(reply) || Array.isArray(reply);

/** Throws `KeyTakenError` if another request with the same key has committed first. */
async function runAttempt<C extends RequestContext, T>(
  context: C,
  attempt: IdempotencyAttempt,
  work: (context: C) => Promise<T>,
): Promise<T> {
  const keyed = { ...context, idempotency: attempt };
  const reply = await work(keyed).catch(async (error: unknown) => {
    if (error instanceof RequestError) await attempt.release(context.db);
    else if (!(error instanceof DatabaseUnavailableError)) await attempt.fail(context.db).catch(noop);
    throw error;
  });
  if (context.reply.statusCode >= 400) await attempt.release(context.db);
  // An interrupted bulk action saves no reply, so that a retry resumes it.
  else if (isJson(reply) && !attempt.hasProgress && attempt.savedReply !== JSON.stringify(reply))
    await runInTransaction(keyed, (saving) => saveReply(reply, saving)).catch(ignoreDatabaseUnavailable);
  return reply;
}

/**
 * Every transaction that `work` opens with `runInTransaction` records the key. `saveReply` puts the reply into that same
 * transaction; without it the reply is saved just afterwards.
 */
export async function idempotent<C extends RequestContext, T>(
  context: C,
  work: (context: C) => Promise<T>,
  options: Options = {},
): Promise<T> {
  const key = keyOf(context) ?? options.defaultKey;
  if (!key) return work(context);
  const request = keyedRequest(context, key, options);
  for (let record = await findRecord(context.db, request); ;) {
    const stored = record?.reply ?? undefined;
    if (record?.state === 'started' || record?.state === 'failed') {
      if (record.state === 'failed' || record.ageSeconds > WAIT_SECONDS)
        throw new RequestError(
          'outcomeUnknown',
          msg('上一次提交还没有结果，可能已经保存。这一次没有再执行，请先核对记录'),
        );
      await sleep(POLL_MS);
    } else if (record && record.fingerprint !== request.fingerprint) {
      throw new RequestError(
        'alreadySaved',
        msg('上一次提交已经保存，而这一次的内容与它不同，改动没有生效。请先核对记录，再作更正'),
      );
    } else if (stored && record?.state === 'answered') {
      if (!context.reply.raw.headersSent) context.reply.header('idempotent-replayed', 'true');
      return decryptReply(stored, request, context.t) as T;
    } else {
      const resumed = stored ? { stored, progress: decryptReply(stored, request, context.t) } : undefined;
      try {
        return await runAttempt(context, new IdempotencyAttempt(request, resumed), work);
      } catch (error) {
        // This request may have been rejected only because its duplicate has just done the work.
        const isDuplicate =
          error instanceof KeyTakenError ||
          (error instanceof RequestError && !record && (await findRecord(context.db, request)));
        if (!isDuplicate) throw error;
      }
    }
    record = await findRecord(context.db, request);
  }
}

export function takesIdempotencyKey({ method, idempotency }: Pick<Route, 'method' | 'idempotency'>): boolean {
  return method !== 'GET' && idempotency !== 'ignored';
}

/**
 * Applies the idempotency key to a route, unless the route opts out. An upload's handler must do it itself, since only
 * it reads the file.
 */
export function handleIdempotently(
  route: Pick<Route, 'method' | 'idempotency' | 'handle'>,
  context: RequestContext,
): unknown {
  const isWrapped =
    keyOf(context) && takesIdempotencyKey(route) && !route.idempotency && !context.request.isMultipart();
  return isWrapped ? idempotent(context, async (keyed) => await route.handle(keyed)) : route.handle(context);
}
