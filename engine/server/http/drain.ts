/** Lets the calls in flight finish before a server closes. */
import { finished } from 'node:stream/promises';
import type { FastifyInstance } from 'fastify';
import { noop } from 'lodash-es';
import { WATCH_PATH } from '../../schema/protocol.ts';

export class Flights {
  private readonly open = new Set<Promise<unknown>>();
  private isDraining = false;

  /** A call lasts until its answer is sent and its handler has ended, which may be after its client has left. */
  constructor(private readonly app: FastifyInstance) {
    app.addHook('onRequest', (request, reply, done) => {
      // An open browser's stream of news never ends.
      if (request.routeOptions.url !== WATCH_PATH) void this.keep(finished(reply.raw));
      if (this.isDraining) reply.header('connection', 'close');
      done();
    });
  }

  keep<T>(work: Promise<T>): Promise<T> {
    const settled: Promise<unknown> = work.then(noop, noop).then(() => this.open.delete(settled));
    this.open.add(settled);
    return work;
  }

  /** Takes no more connections, and closes the idle ones. */
  async drain(): Promise<void> {
    this.isDraining = true;
    this.app.server.close();
    while (this.open.size > 0) await Promise.all(this.open);
  }
}
