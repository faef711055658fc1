/** Limits how long a request may use the database. */
import type { ServerResponse } from 'node:http';
import { PUBLIC } from '../../schema/caller.ts';
import { withQueryOptions } from '../runtime.ts';
import type { RequestContext } from '../request-context.ts';
import { ClientDisconnectedError } from '../errors.ts';

export const QUERY_SECONDS = 30;
const PUBLIC_QUERY_SECONDS = 3;
const ACQUIRE_TIMEOUT_SECONDS = 30;

export function disconnectSignal(response: ServerResponse): AbortSignal {
  const controller = new AbortController();
  const onClose = (): unknown => response.writableEnded || controller.abort(new ClientDisconnectedError());
  if (response.destroyed) onClose();
  else response.once('close', onClose);
  return controller.signal;
}

/** A call that is made to write always runs to its end. One that is made to read does from its first write on. */
export function withRequestLimits(context: RequestContext, seconds: number): RequestContext {
  const isPublic = context.caller.kind === PUBLIC;
  return withQueryOptions(context, {
    isPublic,
    signal: disconnectSignal(context.reply.raw),
    statementTimeout: isPublic ? Math.min(seconds || Infinity, PUBLIC_QUERY_SECONDS) : seconds,
    acquireTimeout: ACQUIRE_TIMEOUT_SECONDS,
    spares: ['GET', 'HEAD'].includes(context.request.method) ? 'writes' : 'all',
  });
}

/** For a POST that has turned out to be a read. */
export function asReading(context: RequestContext): RequestContext {
  return withQueryOptions(context, { spares: 'writes' });
}
