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

/** Only reads are limited, and only those of a request that is itself a read. A write always runs to its end. */
export function withRequestLimits(context: RequestContext, seconds: number): RequestContext {
  const isPublic = context.caller.kind === PUBLIC;
  const readSeconds = isPublic ? Math.min(seconds || Infinity, PUBLIC_QUERY_SECONDS) : seconds;
  const limited = withQueryOptions(
    { ...context, readSeconds },
    { isPublic, acquireTimeout: ACQUIRE_TIMEOUT_SECONDS },
  );
  return ['GET', 'HEAD'].includes(context.request.method) ? asRead(limited) : limited;
}

/** Declares that a request only reads, as a POST to a list does. */
export function asRead(context: RequestContext): RequestContext {
  return withQueryOptions(context, {
    readSignal: disconnectSignal(context.reply.raw),
    readTimeout: context.readSeconds,
  });
}
