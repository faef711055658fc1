/** Lets the requests in flight finish before the server closes. */
import { finished } from 'node:stream/promises';
import type { FastifyInstance } from 'fastify';
import { noop } from 'lodash-es';
import { WATCH_PATH } from '../../schema/protocol.ts';

export class InFlightRequests {
  private readonly pending = new Set<Promise<unknown>>();
  private isDraining = false;

  /**
   * A request is in flight until its response is sent and its handler has returned, which may be after the client has
   * disconnected.
   */
  constructor(private readonly app: FastifyInstance) {
    app.addHook('onRequest', (request, reply, done) => {
      // The event stream of `serve --watch` never ends.
      if (request.routeOptions.url !== WATCH_PATH) void this.track(finished(reply.raw));
      if (this.isDraining) reply.header('connection', 'close');
      done();
    });
  }

  track<T>(work: Promise<T>): Promise<T> {
    const settled: Promise<unknown> = work.then(noop, noop).then(() => this.pending.delete(settled));
    this.pending.add(settled);
    return work;
  }

  /** Stops accepting connections, closes the idle ones, and waits for the requests in flight. */
  async drain(): Promise<void> {
    this.isDraining = true;
    this.app.server.close();
    while (this.pending.size > 0) await Promise.all(this.pending);
  }
}
