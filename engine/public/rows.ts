/**
 * Reading and writing rows by the name of their entity, as the caller and in the context's transaction.
 *
 * @example
 * await runInTransaction(context, async (transaction) => {
 *   const [loan] = await findRows(transaction, 'loan', { where: { bookId }, limit: 1 });
 *   if (loan) await updateRow(transaction, 'loan', loan.id, { days: loan.days + 7 });
 * });
 */

// Reads, under the caller's scope and masks.
export {
  findRows,
  findRow,
  countEntityRows as countRows,
  type FindOptions,
  type CountOptions,
} from '../server/query/find-rows.ts';
export { readListedRow, readListedRows } from '../server/query/listed-row.ts';
export { readReportCounts, readNewestCounted } from '../server/report/read-counts.ts';
export { forReport } from '../server/runtime.ts';
export { canRevealRow, revealRow } from '../server/http/reveal.ts';

// Further ways in which pickers find a text.
export { searchPatterns } from '../server/query/search-patterns.ts';

// Writes, through the same steps as a form.
export { createRow, updateRow, deleteRow, type RowValues } from '../server/write/write-rows.ts';
export { runPageAction } from '../server/write/run-page-action.ts';
export { runInTransaction, writeAuditLog } from '../server/audit-log.ts';

// Past the scope.
export { withoutScope, type Unscoped } from '../schema/access.ts';
export { findStoredRows, lockRows } from '../server/write/related-rows.ts';
