/** Divides the pool into quotas, so that no kind of slow work can take every connection. */
import { mapValues } from 'lodash-es';
import pLimit, { type LimitFunction } from 'p-limit';
import { Outage } from '../refusal.ts';
import type { Terms } from './database.ts';

/**
 * In fifths of the pool. All quotas together may use four fifths, which leaves one for short statements such as session
 * checks.
 */
const SHARES = { list: 3, report: 1, export: 1, write: 2 };
const ALL_LANES = 4;

export const POOL_SIZES = { least: 5, usual: 20 };

export type Lane = keyof typeof SHARES;
type Waiting = Pick<Terms, 'signal' | 'patience'>;

/**
 * Waits for a slot and returns a function that releases it. After a timeout or an abort, the slot passes to the next in
 * line.
 */
export async function placeIn(limit: LimitFunction, { signal, patience }: Waiting): Promise<() => void> {
  signal?.throwIfAborted();
  return new Promise((enter, giveUp) => {
    let isWaiting = true;
    const stopWaiting = (): void => {
      isWaiting = false;
      clearTimeout(timer);
      signal?.removeEventListener('abort', onAbort);
    };
    const fail = (reason: Error): void => {
      stopWaiting();
      giveUp(reason);
    };
    const onAbort = (): void => fail(signal?.reason as Error);
    const timer = patience
      ? setTimeout(
          () => fail(new Outage('busy', `No connection came free in ${patience} s.`)),
          patience * 1000,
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

export class Lanes {
  private readonly lanes: Record<Lane, LimitFunction>;
  private readonly all: LimitFunction;

  constructor(poolSize: number) {
    const limitOf = (fifths: number): LimitFunction => pLimit(Math.floor((poolSize * fifths) / 5));
    this.lanes = mapValues(SHARES, limitOf);
    this.all = limitOf(ALL_LANES);
  }

  get waiting(): number {
    return [this.all, ...Object.values(this.lanes)].reduce((sum, { pendingCount }) => sum + pendingCount, 0);
  }

  async enter(lane: Lane, waiting: Waiting): Promise<() => void> {
    const leaveLane = await placeIn(this.lanes[lane], waiting);
    try {
      const leaveAll = await placeIn(this.all, waiting);
      return () => {
        leaveAll();
        leaveLane();
      };
    } catch (error) {
      leaveLane();
      throw error;
    }
  }
}
