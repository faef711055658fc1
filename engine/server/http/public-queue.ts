/** Runs anonymous reads one at a time, so that they cannot slow down signed-in users. */
import pLimit from 'p-limit';
import { acquireSlot, withCooldown } from '../database/pool-quotas.ts';
import { addressOf, AddressQueue } from './address-queue.ts';
import type { RequestContext } from '../request-context.ts';
import { disconnectSignal } from './request-limits.ts';

const WAIT_SECONDS = 10;

export class PublicQueue {
  private readonly shared = pLimit(1);
  private readonly addresses = new AddressQueue();

  run({ request, reply }: Pick<RequestContext, 'request' | 'reply'>, work: () => unknown): Promise<unknown> {
    const waiting = { signal: disconnectSignal(reply.raw), acquireTimeout: WAIT_SECONDS };
    return this.addresses.run(addressOf(request), waiting, async () => {
      const release = withCooldown(await acquireSlot(this.shared, waiting));
      try {
        return await work();
      } finally {
        release();
      }
    });
  }
}
