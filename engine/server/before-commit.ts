/** Lets a write put off a check until the rest of its transaction is done, as SQL does with a deferred constraint. */
import type { Sql } from './database-types.ts';

export type CommitChecks = (() => Promise<void>)[];

const checksByTransaction = new WeakMap<Sql, CommitChecks>();

/** Runs `work`, and then the checks that it has added. In a nested call they are left to the outermost one. */
export async function withCommitChecks<T>(transaction: Sql, work: () => Promise<T>): Promise<T> {
  if (checksByTransaction.has(transaction)) return work();
  const checks: CommitChecks = [];
  checksByTransaction.set(transaction, checks);
  try {
    const result = await work();
    for (const check of checks) await check();
    return result;
  } finally {
    checksByTransaction.delete(transaction);
  }
}

/** The list to which a check is added. A check that throws rolls the transaction back. */
export function commitChecksOf(transaction: Sql): CommitChecks {
  const checks = checksByTransaction.get(transaction);
  if (!checks) throw new Error('A check can be put off only inside runInTransaction.');
  return checks;
}
