/**
 * Records each request for the log and the metrics. The query string, headers and body are never recorded, since they
 * hold tokens and search terms.
 */
import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Logger } from 'pino';
import { writerKey } from '../../schema/link/endpoints.ts';
import { type Call, pathOf } from './call.ts';
import { CLIENT_LEFT } from './error-reply.ts';

const ID_HEADER = 'x-request-id';
const SLOW_MS = 5000;

export interface CallRecord {
  requestId: string;
  method: string;
  /** The route's pattern, which has few enough values to be a metric's label. */
  route: string;
  /** Present only if a schema declares the path. Any other path may contain an identifier. */
  path?: string;
  status: number;
  ms: number;
  address: string;
  login?: string;
}

export type CallListener = (record: CallRecord) => void;

const admitted = new WeakMap<FastifyRequest, Call>();

export function noteAdmitted(call: Call): void {
  admitted.set(call.request, call);
}

/** Reuses a proxy's request id, so that its log can be matched with ours. */
export function requestIdOf({ headers }: IncomingMessage): string {
  return /^[\w-]{8,64}$/.exec(String(headers[ID_HEADER] ?? ''))?.[0] ?? randomUUID();
}

function declaredPathOf({ catalog, request }: Call): string | undefined {
  const path = pathOf(request);
  return catalog.readers.has(path.toLowerCase()) || catalog.writers.has(writerKey(request.method, path))
    ? path
    : undefined;
}

export function recordCalls(app: FastifyInstance, listeners: CallListener[]): void {
  app.addHook('onRequest', (request, reply, done) => {
    reply.header(ID_HEADER, request.id);
    if (listeners.length === 0) return done();
    // Read the address now: a closed socket no longer has one.
    const [start, address] = [performance.now(), request.ip];
    reply.raw.once('close', () => {
      const call = admitted.get(request);
      const record = {
        requestId: request.id,
        method: request.method,
        route: request.routeOptions.url ?? '/*',
        path: call && declaredPathOf(call),
        status: reply.raw.writableEnded ? reply.statusCode : CLIENT_LEFT,
        ms: Math.round((performance.now() - start) * 10) / 10,
        address,
        login: call?.caller.login || undefined,
      };
      for (const listener of listeners) listener(record);
    });
    done();
  });
}

export function logTo(log: Logger): CallListener {
  return (record) => log[record.status >= 500 || record.ms >= SLOW_MS ? 'warn' : 'info'](record, 'call');
}
