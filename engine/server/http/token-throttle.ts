/**
 * Checking a token costs a statement, so an address that sends many invalid ones is slowed down.
 * It is not refused, because valid users may share the address.
 */
import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { RateLimiterMemory } from 'rate-limiter-flexible';
import type { Caller } from '../../schema/caller.ts';
import { msg } from '../../schema/messages.ts';
import { DatabaseUnavailableError, RequestError } from '../errors.ts';
import { addressOf, AddressQueue } from './address-queue.ts';
import type { RequestContext } from '../request-context.ts';
import { disconnectSignal } from './request-limits.ts';

const PAUSE_MS = 25;
const WAIT_SECONDS = 10;
const MAX_ACCEPTED = 100_000;

export class TokenThrottle {
  /** Hashes of the tokens that passed their last check. They are checked at every call too, but never wait. */
  private readonly accepted = new Set<string>();
  /** Each address's checks in this minute that have not passed. Running ones count, or a burst would all get through. */
  private readonly attempts: RateLimiterMemory;
  private readonly queue = new AddressQueue();

  /** An address may fail `max` checks a minute at full speed. */
  constructor(private readonly max: number) {
    this.attempts = new RateLimiterMemory({ points: max, duration: 60 });
  }

  async check(
    { request, reply }: Pick<RequestContext, 'request' | 'reply'>,
    token: string,
    identify: () => Promise<Caller>,
  ): Promise<Caller> {
    const hash = createHash('sha256').update(token).digest('base64');
    const check = (): Promise<Caller> => this.remember(hash, identify());
    if (this.accepted.has(hash)) return check();

    const address = addressOf(request);
    const { consumedPoints } = await this.attempts.penalty(address);
    const caller = await (consumedPoints <= this.max ? check() : this.slowly(address, reply, check));
    await this.attempts.reward(address);
    return caller;
  }

  private async slowly(
    address: string,
    reply: RequestContext['reply'],
    check: () => Promise<Caller>,
  ): Promise<Caller> {
    const waiting = { signal: disconnectSignal(reply.raw), acquireTimeout: WAIT_SECONDS };
    try {
      return await this.queue.run(address, waiting, () => check().catch(pauseAndThrow));
    } catch (error) {
      if (!(error instanceof DatabaseUnavailableError && error.kind === 'busy')) throw error;
      reply.header('retry-after', WAIT_SECONDS);
      throw new RequestError('tooManyRequests', msg('来自此地址的无效凭证过多，请稍后再试'));
    }
  }

  private async remember(hash: string, checking: Promise<Caller>): Promise<Caller> {
    try {
      const caller = await checking;
      if (this.accepted.size >= MAX_ACCEPTED) this.accepted.clear();
      this.accepted.add(hash);
      return caller;
    } catch (error) {
      if (error instanceof RequestError && error.code === 'unauthorized') this.accepted.delete(hash);
      throw error;
    }
  }
}

async function pauseAndThrow(error: unknown): Promise<never> {
  await sleep(PAUSE_MS);
  throw error;
}
