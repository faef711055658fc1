/** Reads more rows than fit in memory. */
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import type { Values } from '../../schema/json.ts';
import { type Fragment, rowsOf } from '../database/database.ts';
import type { Context } from '../platform.ts';

/** Small enough that a batch is garbage-collected while young, and that other requests hardly wait for it. */
const BATCH_SIZE = 100;
/** After this many rows, a read pauses between batches whenever this process has other work in PostgreSQL. */
const [HURRIED_ROWS, REST_MS] = [20_000, 25];

export type Batches = AsyncIterable<{ rows: Values[]; offset: number }>;

let readers = 0;

/** Passes all rows of a statement to `consume`. A held cursor gives one snapshot without keeping a transaction open. */
export function readInBatches<T>(
  { platform: { database } }: Context,
  statement: Fragment,
  consume: (batches: Batches) => Promise<T>,
): Promise<T> {
  const cursor = sql.id(randomUUID());
  return database.inSession(async (db) => {
    async function* batches(): Batches {
      for (let offset = 0; ; offset += BATCH_SIZE) {
        if (offset > HURRIED_ROWS && (database.load?.().busy ?? 0) > readers) await sleep(REST_MS);
        const rows = await rowsOf<Values>(db, sql`fetch ${sql.lit(BATCH_SIZE)} from ${cursor}`);
        yield { rows, offset };
        if (rows.length < BATCH_SIZE) return;
      }
    }
    await sql`declare ${cursor} cursor with hold for ${statement}`.execute(db);
    readers++;
    try {
      return await consume(batches());
    } finally {
      readers--;
      await sql`close ${cursor}`.execute(db);
    }
  });
}
