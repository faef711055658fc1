/** Runs anonymous reads one at a time, so that they cannot slow down signed-in users. */
import { setTimeout as sleep } from 'node:timers/promises';
import { normalizeIP } from '@fastify/rate-limit';
import pLimit, { type LimitFunction } from 'p-limit';
import { acquireSlot } from '../database/pool-quotas.ts';
import type { RequestContext } from './request-context.ts';
import { disconnectSignal } from './request-limits.ts';

const WAIT_SECONDS = 10;

export class PublicQueue {
  private readonly shared = pLimit(1);
  /** Each IP address has at most one request in the shared queue, so that a flood delays only its sender. */
  private readonly byAddress = new Map<string, { limit: LimitFunction; calls: number }>();

  async run<T>(
    { request, reply }: Pick<RequestContext, 'request' | 'reply'>,
    work: () => T,
  ): Promise<Awaited<T>> {
    const waiting = { signal: disconnectSignal(reply.raw), acquireTimeout: WAIT_SECONDS };
    const address = normalizeIP(request.ip ?? '');
    const own = this.byAddress.get(address) ?? { limit: pLimit(1), calls: 0 };
    this.byAddress.set(address, own);
    own.calls++;
    let releaseOwn: (() => void) | undefined;
    try {
      releaseOwn = await acquireSlot(own.limit, waiting);
      return await withCooldown(await acquireSlot(this.shared, waiting), work);
    } finally {
      releaseOwn?.();
      if (--own.calls === 0) this.byAddress.delete(address);
    }
  }
}

/** Keeps the slot for as long again as the work took, which leaves the database free for half of the time. */
async function withCooldown<T>(release: () => void, work: () => T): Promise<Awaited<T>> {
  const start = performance.now();
  try {
    return await work();
  } finally {
    void sleep(performance.now() - start, undefined, { ref: false }).then(release);
  }
}
