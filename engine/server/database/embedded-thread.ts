import { Worker } from 'node:worker_threads';
import { packagePath } from '../package-path.ts';
import { Outage } from '../refusal.ts';
import type { Answer, Order, Place } from './embedded-worker.ts';

/** One life of the embedded database. It takes one order at a time. */
export class Thread {
  /** Why it has ended, and when. */
  end?: { error: Outage; time: number };
  private readonly worker: Worker;
  private asker?: { resolve(answer: { rows: unknown[] }): void; reject(error: Error): void };

  constructor(place: Place) {
    this.worker = new Worker(packagePath('dist/server/embedded-worker.js'), {
      workerData: place,
      execArgv: [],
    })
      .on('message', (answer: Answer) => {
        if ('last' in answer) this.mourn(answer.last);
        else if ('error' in answer) this.asker?.reject(Object.assign(new Error(), answer.error));
        else this.asker?.resolve(answer);
      })
      .on('error', ({ message }) => this.mourn(message))
      .on('exit', () => this.mourn('its thread has ended'));
  }

  ask(order: Order): Promise<{ rows: unknown[] }> {
    if (this.end) return Promise.reject(this.end.error);
    this.worker.postMessage(order);
    return new Promise((resolve, reject) => (this.asker = { resolve, reject }));
  }

  async close(): Promise<void> {
    try {
      if (!this.end) await this.ask('close');
    } finally {
      await this.worker.terminate();
    }
  }

  private mourn(cause: string): void {
    const error = new Outage('down', `The embedded database has stopped: ${cause}`);
    if (/No space left on device|Quota exceeded/i.test(cause)) Object.assign(error, { code: 'ENOSPC' });
    this.end ??= { error, time: performance.now() };
    this.asker?.reject(this.end.error);
  }
}
