import { sql } from 'kysely';
import pLimit from 'p-limit';
import type { Database } from './database.ts';
import { Thread } from './embedded-thread.ts';
import type { Place } from './embedded-worker.ts';
import { placeIn } from './lanes.ts';
import { lendFrom, type Source } from './lending.ts';

const RESTART_MS = 3000;

/** PGlite has neither autovacuum nor a checkpointer, without which its log would grow until it is closed. */
const CHORES = [
  { statement: sql`vacuum analyze`, minutes: 60 },
  { statement: sql`checkpoint`, minutes: 5 },
];

/** A pool of PGlite's single connection. It restarts the database if that has stopped. */
function sourceAt(place: Place): Source {
  const turns = pLimit(1);
  let thread = new Thread(place);
  // An in-memory database would come back empty.
  let mayRestart = place.folder !== undefined;
  return {
    isEmbedded: true,
    async connect({ signal }) {
      const release = await placeIn(turns, { signal });
      if (mayRestart && thread.end && performance.now() > thread.end.time + RESTART_MS)
        thread = new Thread(place);
      return { query: (text, values) => thread.query(text, values), release };
    },
    load: () => ({ busy: turns.activeCount, idle: 1 - turns.activeCount, waiting: turns.pendingCount }),
    async close() {
      const release = await placeIn(turns, {});
      mayRestart = false;
      await thread.close().finally(release);
    },
  };
}

/** PostgreSQL inside this process, in `folder` or, without one, in memory. The caller holds the folder's lock. */
export function openEmbedded(folder?: string): Database {
  const syncs = folder !== undefined && process.env.QIPING_FSYNC !== 'off';
  const database = lendFrom(sourceAt({ folder, syncs }));
  const timers = CHORES.map(({ statement, minutes }) =>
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
