import { Duplex } from 'node:stream';
import { Worker } from 'node:worker_threads';
import { map, noop } from 'lodash-es';
import pg from 'pg';
import { packagePath } from '../package-path.ts';
import { DatabaseUnavailableError } from '../errors.ts';
import { toQueryConfig, TYPE_PARSERS } from './driver.ts';
import type { WorkerResponse, WorkerRequest, EmbeddedOptions } from './embedded-worker.ts';

/** Without these, pg would read the PG environment variables, which are meant for another server. */
const CLIENT_SETTINGS = {
  user: 'postgres',
  ssl: false,
  sslnegotiation: 'postgres',
  replication: 'false',
} as const;

/**
 * A socket for pg that leads to the worker. Sending protocol bytes between threads is much cheaper than sending rows.
 */
class WorkerSocket extends Duplex {
  setNoDelay = noop;
  override _read = noop;

  constructor(private readonly send: (request: WorkerRequest) => void) {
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
export class EmbeddedThread {
  /** Why and when the worker stopped. */
  failure?: { error: DatabaseUnavailableError; time: number };
  private readonly worker: Worker;
  private readonly socket = new WorkerSocket((request) => this.worker.postMessage(request));
  private readonly client = new pg.Client({
    stream: () => this.socket,
    types: TYPE_PARSERS,
    ...CLIENT_SETTINGS,
  });
  private readonly started: Promise<unknown>;
  private readonly exited: Promise<unknown>;

  constructor(options: EmbeddedOptions) {
    this.worker = new Worker(packagePath('dist/server/embedded-worker.js'), {
      workerData: options,
      execArgv: [],
    })
      .on('message', (response: WorkerResponse) =>
        'last' in response ? this.handleExit(response.last) : this.socket.push(response),
      )
      .on('error', ({ message }) => this.handleExit(message))
      .on('exit', () => this.handleExit('its thread has ended'));
    this.exited = new Promise((resolve) => this.worker.on('exit', resolve));
    // A failure is reported by `query`, so it is ignored here.
    this.started = this.client.on('error', noop).connect().catch(noop);
  }

  async query(text: string, values: unknown[]): Promise<unknown> {
    await this.started;
    // pg would wait for ever on a connection that was never established.
    if (this.failure) throw this.failure.error;
    const result = await this.client.query(toQueryConfig(text, values)).catch((error: Error) => {
      throw this.failure?.error ?? error;
    });
    // A script of several statements returns the rows of the last.
    return [result].flat().at(-1);
  }

  async close(): Promise<void> {
    await this.started;
    const isRunning = !this.failure;
    this.worker.postMessage('close' satisfies WorkerRequest);
    if ((await this.exited) !== 0 && isRunning)
      console.warn(`${this.failure?.error.message}. The next start recovers it from its log.`);
  }

  private handleExit(cause: string): void {
    const error = new DatabaseUnavailableError('down', `The embedded database has stopped: ${cause}`);
    if (/No space left on device|Quota exceeded/i.test(cause)) Object.assign(error, { code: 'ENOSPC' });
    this.failure ??= { error, time: performance.now() };
    this.socket.destroy();
  }
}
