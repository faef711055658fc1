/** Limits each IP address's requests per minute. The counts are in the database, so all server processes share them. */
import { CompiledQuery } from 'kysely';
import { RateLimiterPostgres, RateLimiterRes } from 'rate-limiter-flexible';
import { msg } from '../../schema/messages.ts';
import type { Sql } from '../database/database.ts';
import { RequestError } from '../errors.ts';
import type { RequestContext } from '../request-context.ts';
import { addressOf, AddressQueue } from './address-queue.ts';

/** Counts one request, and throws a 429 if its address is over the limit. */
export type RateLimiter = (context: Pick<RequestContext, 'request' | 'reply'>) => Promise<void>;

export function createRateLimiter(db: Sql, name: string, max: number): RateLimiter {
  const limiter = new RateLimiterPostgres({
    storeClient: {
      query: ({ text, values }: { text: string; values: unknown[] }) =>
        db.executeQuery(CompiledQuery.raw(text, values)),
    },
    storeType: 'pool',
    schemaName: 'qiping',
    tableName: 'call_count',
    tableCreated: true,
    // A private server on the same database, such as that of `smoke`, has other limits and so its own counts.
    keyPrefix: `${name} ${max}`,
    points: max,
    duration: 60,
    // Once an address is over the limit, its requests are rejected from memory.
    inMemoryBlockOnConsumed: max + 1,
  });
  // Without the queue, every request of a burst would reach the database before the first is rejected.
  const queue = new AddressQueue();

  return async ({ request, reply }) => {
    const address = addressOf(request);
    try {
      await queue.run(address, {}, () => limiter.consume(address));
    } catch (error) {
      if (!(error instanceof RateLimiterRes)) throw error;
      const seconds = Math.max(Math.ceil(error.msBeforeNext / 1000), 1);
      reply.header('retry-after', seconds);
      throw new RequestError(
        'tooManyRequests',
        msg('请求过于频繁（每分钟最多 {max} 次），请 {seconds} 秒后再试', { max, seconds }),
      );
    }
  };
}
