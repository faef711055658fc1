/** Serves Prometheus metrics on a separate port, so that a proxy does not expose them to the public. */
import fastify, { type FastifyInstance } from 'fastify';
import { collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { Database } from '../database/database.ts';
import type { RequestListener } from './request-log.ts';

export function createMetrics({ poolStats }: Database): {
  onRequest: RequestListener;
  server: FastifyInstance;
} {
  const register = new Registry();
  const registers = [register];
  collectDefaultMetrics({ register });
  const calls = new Histogram({
    name: 'qiping_call_seconds',
    help: 'How long calls took, to the last byte of the answer',
    labelNames: ['method', 'route', 'status'],
    buckets: [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 30],
    registers,
  });
  const connections = new Gauge({
    name: 'qiping_database_connections',
    help: 'Connections to the primary that are busy or idle, and borrowers that are waiting',
    labelNames: ['state'],
    registers,
  });
  const replica = new Gauge({
    name: 'qiping_replica_in_use',
    help: '1 while reports read from the replica',
    registers,
  });
  const server = fastify({ forceCloseConnections: true }).get('/metrics', (_, reply) => {
    const { usesReplica = false, ...states } = poolStats?.() ?? {};
    for (const [state, count] of Object.entries<number>(states)) connections.set({ state }, count);
    replica.set(Number(usesReplica));
    reply.type(register.contentType);
    return register.metrics();
  });
  return {
    onRequest: ({ method, route, status, ms }) => calls.observe({ method, route, status }, ms / 1000),
    server,
  };
}
