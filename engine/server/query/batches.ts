/** Reads more rows than fit in memory. */
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import type { Values } from '../../schema/json.ts';
import { type Fragment, queryRows } from '../database/database.ts';
import type { Context } from '../runtime.ts';

/** Small enough that a batch is garbage-collected while young, and that other requests hardly wait for it. */
const BATCH_SIZE = 100;
/** After this many rows, a read pauses between batches whenever this process has other work in PostgreSQL. */
const [UNTHROTTLED_ROWS, THROTTLE_MS] = [20_000, 25];

/** A batch's array is emptied when the next one is requested. */
export type Batches = AsyncIterable<{ rows: Values[]; offset: number }>;

let readers = 0;

/** Passes all rows of a statement to `consume`. A held cursor gives one snapshot without keeping a transaction open. */
export function readInBatches<T>(
  { runtime: { database } }: Context,
  statement: Fragment,
  consume: (batches: Batches) => Promise<T>,
): Promise<T> {
  const cursor = sql.id(randomUUID());
  return database.inSession(async (db, cleanUp) => {
    async function* batches(): Batches {
      for (let offset = 0; ; offset += BATCH_SIZE) {
        if (offset > UNTHROTTLED_ROWS && (database.poolStats?.().busy ?? 0) > readers)
          await sleep(THROTTLE_MS);
        const rows = await queryRows<Values>(db, sql`fetch ${sql.lit(BATCH_SIZE)} from ${cursor}`);
        yield { rows, offset };
        if (rows.length < BATCH_SIZE) return;
        // The driver's array outlives the batch. Left full, it would keep the rows until a full garbage collection.
        rows.length = 0;
      }
    }
    await sql`declare ${cursor} cursor with hold for ${statement}`.execute(db);
    readers++;
    try {
      return await consume(batches());
    } finally {
      readers--;
      await sql`close ${cursor}`.execute(cleanUp);
    }
  });
}

/** Reads the first row ahead. The batches that are returned still begin with it. */
export async function peekFirstRow(batches: Batches): Promise<[first: Values | undefined, all: Batches]> {
  const iterator = batches[Symbol.asyncIterator]();
  const start = await iterator.next();
  async function* all(): Batches {
    for (let next = start; !next.done; next = await iterator.next()) yield next.value;
  }
  return [start.done ? undefined : start.value.rows[0], all()];
}
