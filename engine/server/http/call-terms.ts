/** Limits how long a request may use the database. */
import type { ServerResponse } from 'node:http';
import { PUBLIC } from '../../schema/caller.ts';
import { withTerms } from '../platform.ts';
import type { Call } from './call.ts';

export const QUERY_SECONDS = 30;
const PUBLIC_QUERY_SECONDS = 3;
const PATIENCE_SECONDS = 30;

/** The error with which a request's statements fail after its client has disconnected. */
export class ClientLeft extends Error {}

export function whenClientLeaves(response: ServerResponse): AbortSignal {
  const controller = new AbortController();
  const onClose = (): unknown => response.writableEnded || controller.abort(new ClientLeft());
  if (response.destroyed) onClose();
  else response.once('close', onClose);
  return controller.signal;
}

/** A call that is made to write always runs to its end. One that is made to read does from its first write on. */
export function limited(call: Call, seconds: number): Call {
  return withTerms(call, {
    signal: whenClientLeaves(call.reply.raw),
    seconds: call.caller.kind === PUBLIC ? Math.min(seconds || Infinity, PUBLIC_QUERY_SECONDS) : seconds,
    patience: PATIENCE_SECONDS,
    spares: ['GET', 'HEAD'].includes(call.request.method) ? 'writes' : 'all',
  });
}

/** For a POST that has turned out to be a read. */
export function asReading(call: Call): Call {
  return withTerms(call, { spares: 'writes' });
}
