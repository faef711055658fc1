import { Duplex } from 'node:stream';
import { Worker } from 'node:worker_threads';
import { map, noop } from 'lodash-es';
import pg from 'pg';
import { packagePath } from '../package-path.ts';
import { Outage } from '../refusal.ts';
import { queryOf, TYPES } from './driver.ts';
import type { Answer, Order, Place } from './embedded-worker.ts';

/** Without these, pg would read the PG environment variables, which are meant for another server. */
const OWN_SETTINGS = {
  user: 'postgres',
  ssl: false,
  sslnegotiation: 'postgres',
  replication: 'false',
} as const;

/**
 * A socket for pg that leads to the worker. Sending protocol bytes between threads is much cheaper than sending rows.
 */
class Socket extends Duplex {
  setNoDelay = noop;
  override _read = noop;

  constructor(private readonly send: (order: Order) => void) {
    super();
  }

  connect(): void {
    process.nextTick(() => this.emit('connect'));
  }

  override _writev(writes: { chunk: Buffer }[], done: () => void): void {
    this.send(Buffer.concat(map(writes, 'chunk')));
    done();
  }
}

/** One run of the embedded database in a worker thread. A restart creates a new instance. */
export class Thread {
  /** Why and when the worker stopped. */
  end?: { error: Outage; time: number };
  private readonly worker: Worker;
  private readonly socket = new Socket((order) => this.worker.postMessage(order));
  private readonly client = new pg.Client({
    stream: () => this.socket,
    types: TYPES,
    ...OWN_SETTINGS,
  });
  private readonly started: Promise<unknown>;
  private readonly exited: Promise<unknown>;

  constructor(place: Place) {
    this.worker = new Worker(packagePath('dist/server/embedded-worker.js'), {
      workerData: place,
      execArgv: [],
    })
      .on('message', (answer: Answer) =>
        'last' in answer ? this.mourn(answer.last) : this.socket.push(answer),
      )
      .on('error', ({ message }) => this.mourn(message))
      .on('exit', () => this.mourn('its thread has ended'));
    this.exited = new Promise((resolve) => this.worker.on('exit', resolve));
    // A failure is reported by `query`, so it is ignored here.
    this.started = this.client.on('error', noop).connect().catch(noop);
  }

  async query(text: string, values: unknown[]): Promise<unknown> {
    await this.started;
    // pg would wait for ever on a connection that was never established.
    if (this.end) throw this.end.error;
    const result = await this.client.query(queryOf(text, values)).catch((error: Error) => {
      throw this.end?.error ?? error;
    });
    // A script of several statements returns the rows of the last.
    return [result].flat().at(-1);
  }

  async close(): Promise<void> {
    await this.started;
    const isRunning = !this.end;
    this.worker.postMessage('close' satisfies Order);
    if ((await this.exited) !== 0 && isRunning)
      console.warn(`${this.end?.error.message}. The next start recovers it from its log.`);
  }

  private mourn(cause: string): void {
    const error = new Outage('down', `The embedded database has stopped: ${cause}`);
    if (/No space left on device|Quota exceeded/i.test(cause)) Object.assign(error, { code: 'ENOSPC' });
    this.end ??= { error, time: performance.now() };
    this.socket.destroy();
  }
}
