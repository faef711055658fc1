/** Runs each address's work one piece at a time, so that its flood delays only itself. */
import type { FastifyRequest } from 'fastify';
import pLimit, { type LimitFunction } from 'p-limit';
import { acquireSlot, type WaitOptions } from '../database/pool-quotas.ts';
import { networkOf } from '../network.ts';

/** An IPv6 network counts as one address. */
export const addressOf = ({ ip }: FastifyRequest): string => networkOf(ip ?? '').slice(0, 64);

export class AddressQueue {
  private readonly byAddress = new Map<string, { limit: LimitFunction; calls: number }>();

  async run<T>(address: string, waiting: WaitOptions, work: () => Promise<T>): Promise<T> {
    const own = this.byAddress.get(address) ?? { limit: pLimit(1), calls: 0 };
    this.byAddress.set(address, own);
    own.calls++;
    try {
      const release = await acquireSlot(own.limit, waiting);
      return await work().finally(release);
    } finally {
      if (--own.calls === 0) this.byAddress.delete(address);
    }
  }
}
