/** Divides the pool into quotas, so that no kind of slow work can take every connection. */
import { mapValues } from 'lodash-es';
import pLimit, { type LimitFunction } from 'p-limit';
import { DatabaseUnavailableError } from '../errors.ts';
import type { QueryOptions } from './database.ts';

/**
 * In fifths of the pool. All quotas together may use four fifths, which leaves one for short statements such as session
 * checks.
 */
const SHARES = { list: 3, report: 1, export: 1, write: 2 };
const TOTAL_SHARE = 4;

export const POOL_SIZES = { least: 5, usual: 20 };

export type PoolQuota = keyof typeof SHARES;
export type WaitOptions = Pick<QueryOptions, 'signal' | 'acquireTimeout'>;

/**
 * Waits for a slot and returns a function that releases it. After a timeout or an abort, the slot passes to the next in
 * line.
 */
export async function acquireSlot(
  limit: LimitFunction,
  { signal, acquireTimeout: acquireTimeout }: WaitOptions,
): Promise<() => void> {
  signal?.throwIfAborted();
  return new Promise((enter, reject) => {
    let isWaiting = true;
    const stopWaiting = (): void => {
      isWaiting = false;
      clearTimeout(timer);
      signal?.removeEventListener('abort', onAbort);
    };
    const fail = (reason: Error): void => {
      stopWaiting();
      reject(reason);
    };
    const onAbort = (): void => fail(signal?.reason as Error);
    const timer = acquireTimeout
      ? setTimeout(
          () => fail(new DatabaseUnavailableError('busy', `No connection came free in ${acquireTimeout} s.`)),
          acquireTimeout * 1000,
        )
      : undefined;
    signal?.addEventListener('abort', onAbort);
    void limit(() => {
      if (!isWaiting) return undefined;
      stopWaiting();
      return new Promise<void>(enter);
    });
  });
}

/** Acquires a slot of the narrow limit and then of the common one. `delay` may postpone releasing the narrow one. */
export async function acquireBothSlots(
  narrow: LimitFunction,
  common: LimitFunction,
  waiting: WaitOptions,
  delay = (release: () => void) => release,
): Promise<() => void> {
  const releaseNarrow = await acquireSlot(narrow, waiting);
  try {
    const releaseCommon = await acquireSlot(common, waiting);
    const releaseLater = delay(releaseNarrow);
    return () => {
      releaseCommon();
      releaseLater();
    };
  } catch (error) {
    releaseNarrow();
    throw error;
  }
}

/** Keeps a slot for as long again as it was used, which leaves the database free for half of the time. */
export function withCooldown(release: () => void): () => void {
  const start = performance.now();
  return () => void setTimeout(release, performance.now() - start);
}

export class PoolQuotas {
  private readonly quotas: Record<PoolQuota, LimitFunction>;
  private readonly all: LimitFunction;

  constructor(poolSize: number) {
    const limitOf = (fifths: number): LimitFunction => pLimit(Math.floor((poolSize * fifths) / 5));
    this.quotas = mapValues(SHARES, limitOf);
    this.all = limitOf(TOTAL_SHARE);
  }

  get waiting(): number {
    return [this.all, ...Object.values(this.quotas)].reduce((sum, { pendingCount }) => sum + pendingCount, 0);
  }

  acquire(quota: PoolQuota, waiting: WaitOptions): Promise<() => void> {
    return acquireBothSlots(this.quotas[quota], this.all, waiting);
  }
}
