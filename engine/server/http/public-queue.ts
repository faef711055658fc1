/** Runs anonymous reads one at a time, so that they cannot slow down signed-in users. */
import { setTimeout as sleep } from 'node:timers/promises';
import { normalizeIP } from '@fastify/rate-limit';
import pLimit, { type LimitFunction } from 'p-limit';
import { placeIn } from '../database/lanes.ts';
import type { Call } from './call.ts';
import { whenClientLeaves } from './call-terms.ts';

const WAIT_SECONDS = 10;

export class PublicQueue {
  private readonly everybody = pLimit(1);
  /** Each IP address has at most one request in the shared queue, so that a flood delays only its sender. */
  private readonly byAddress = new Map<string, { limit: LimitFunction; calls: number }>();

  async run<T>({ request, reply }: Pick<Call, 'request' | 'reply'>, work: () => T): Promise<Awaited<T>> {
    const waiting = { signal: whenClientLeaves(reply.raw), patience: WAIT_SECONDS };
    const address = normalizeIP(request.ip ?? '');
    const own = this.byAddress.get(address) ?? { limit: pLimit(1), calls: 0 };
    this.byAddress.set(address, own);
    own.calls++;
    let leaveOwn: (() => void) | undefined;
    try {
      leaveOwn = await placeIn(own.limit, waiting);
      return await withRest(await placeIn(this.everybody, waiting), work);
    } finally {
      leaveOwn?.();
      if (--own.calls === 0) this.byAddress.delete(address);
    }
  }
}

/** Keeps the slot for as long again as the work took, which leaves the database free for half of the time. */
async function withRest<T>(leave: () => void, work: () => T): Promise<Awaited<T>> {
  const start = performance.now();
  try {
    return await work();
  } finally {
    void sleep(performance.now() - start, undefined, { ref: false }).then(leave);
  }
}
