/** What is recorded of each call. Its query, headers and body never are: they hold tokens, tickets and what people search for. */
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
  /** The route's pattern, of which there are few. */
  route: string;
  /** Present if schemas declare it. Any other path may hold a barcode or a receipt. */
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

/** A proxy's id is kept, so that its log and ours can be matched. */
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
    // A socket that has closed no longer knows its address.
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
