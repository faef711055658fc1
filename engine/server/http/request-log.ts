/**
 * Records each request for the log and the metrics. The query string, headers and body are never recorded, since they
 * hold tokens and search terms.
 */
import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Logger } from 'pino';
import { writerKey } from '../../schema/link/endpoints.ts';
import { type RequestContext, pathOf } from '../request-context.ts';
import { CLIENT_CLOSED_REQUEST } from '../error-reply.ts';

const ID_HEADER = 'x-request-id';
const SLOW_MS = 5000;

export interface RequestRecord {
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

export type RequestListener = (record: RequestRecord) => void;

const contexts = new WeakMap<FastifyRequest, RequestContext>();

export function rememberContext(context: RequestContext): void {
  contexts.set(context.request, context);
}

/** Reuses a proxy's request id, so that its log can be matched with ours. */
export function requestIdOf({ headers }: IncomingMessage): string {
  return /^[\w-]{8,64}$/.exec(String(headers[ID_HEADER] ?? ''))?.[0] ?? randomUUID();
}

function declaredPathOf({ catalog, request }: RequestContext): string | undefined {
  const path = pathOf(request);
  return catalog.readers.has(path.toLowerCase()) || catalog.writers.has(writerKey(request.method, path))
    ? path
    : undefined;
}

export function recordRequests(app: FastifyInstance, listeners: RequestListener[]): void {
  app.addHook('onRequest', (request, reply, done) => {
    reply.header(ID_HEADER, request.id);
    if (listeners.length === 0) return done();
    // Read the address now: a closed socket no longer has one.
    const [start, address] = [performance.now(), request.ip];
    reply.raw.once('close', () => {
      const context = contexts.get(request);
      const record = {
        requestId: request.id,
        method: request.method,
        route: request.routeOptions.url ?? '/*',
        path: context && declaredPathOf(context),
        status: reply.raw.writableEnded ? reply.statusCode : CLIENT_CLOSED_REQUEST,
        ms: Math.round((performance.now() - start) * 10) / 10,
        address,
        login: context?.caller.login || undefined,
      };
      for (const listener of listeners) listener(record);
    });
    done();
  });
}

export function logTo(log: Logger): RequestListener {
  return (record) => log[record.status >= 500 || record.ms >= SLOW_MS ? 'warn' : 'info'](record, 'call');
}
