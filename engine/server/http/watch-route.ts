/** Sends the state of the watched schema files to open browsers, as server-sent events. */
import { PassThrough } from 'node:stream';
import type { FastifyInstance } from 'fastify';
import { WATCH_PATH } from '../../schema/protocol.ts';
import type { WatchState } from '../../schema/view/views.ts';

/** By default a browser would take three seconds to find a restarted server. */
const RECONNECT_MS = 300;

/** Returns a function that broadcasts a state. A browser that connects receives the latest one. */
export function addWatchRoute(app: FastifyInstance, first: WatchState): (state: WatchState) => void {
  const browsers = new Set<PassThrough>();
  let latest = first;
  const notify = (browser: PassThrough): unknown => browser.write(`data: ${JSON.stringify(latest)}\n\n`);
  app.get(WATCH_PATH, (_, reply) => {
    const browser = new PassThrough();
    browsers.add(browser.on('close', () => browsers.delete(browser)));
    browser.write(`retry: ${RECONNECT_MS}\n`);
    notify(browser);
    return reply.type('text/event-stream').header('x-accel-buffering', 'no').send(browser);
  });
  return (state) => {
    latest = state;
    browsers.forEach(notify);
  };
}
