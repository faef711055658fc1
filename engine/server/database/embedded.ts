import { sql } from 'kysely';
import pLimit from 'p-limit';
import type { Database } from './database.ts';
import { EmbeddedThread } from './embedded-thread.ts';
import type { EmbeddedOptions } from './embedded-worker.ts';
import { acquireBothSlots, acquireSlot, withCooldown } from './pool-quotas.ts';
import { createDatabase, type ConnectionPool } from './connection-lease.ts';

const RESTART_MS = 3000;

/** PGlite has neither autovacuum nor a checkpointer, without which its log would grow until it is closed. */
const MAINTENANCE = [
  { statement: sql`vacuum analyze`, minutes: 60 },
  { statement: sql`checkpoint`, minutes: 5 },
];

/** A pool of PGlite's single connection. It restarts the database if that has stopped. */
function openEmbeddedPool(options: EmbeddedOptions): ConnectionPool {
  const queue = pLimit(1);
  // A statement cannot be interrupted (PGlite ignores statement_timeout), so a user's statement waits behind at most one anonymous one.
  const publicQueue = pLimit(1);
  let thread = new EmbeddedThread(options);
  // An in-memory database would come back empty.
  let mayRestart = options.folder !== undefined;
  return {
    isEmbedded: true,
    async connect({ signal, isPublic }) {
      const release = await (isPublic
        ? acquireBothSlots(publicQueue, queue, { signal }, withCooldown)
        : acquireSlot(queue, { signal }));
      if (mayRestart && thread.failure && performance.now() > thread.failure.time + RESTART_MS)
        thread = new EmbeddedThread(options);
      return { query: (text, values) => thread.query(text, values), release };
    },
    poolStats: () => ({
      busy: queue.activeCount,
      idle: 1 - queue.activeCount,
      waiting: queue.pendingCount + publicQueue.pendingCount,
    }),
    async close() {
      const release = await acquireSlot(queue, {});
      mayRestart = false;
      await thread.close().finally(release);
    },
  };
}

/** PostgreSQL inside this process, in `folder` or, without one, in memory. The caller holds the folder's lock. */
export function openEmbedded(folder?: string): Database {
  const syncs = folder !== undefined && process.env.QIPING_FSYNC !== 'off';
  const database = createDatabase(openEmbeddedPool({ folder, syncs }));
  const timers = MAINTENANCE.map(({ statement, minutes }) =>
    setInterval(() => void statement.execute(database.sql).catch(console.error), minutes * 60_000),
  );
  return {
    ...database,
    close() {
      timers.forEach(clearInterval);
      return database.close();
    },
  };
}
