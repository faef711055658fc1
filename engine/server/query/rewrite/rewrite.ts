/**
 * The rewriting step. It turns a scan into one that gives the same result faster, or that a Citus cluster can run.
 * Nothing outside this folder reads a roll-up, and the SQL builder knows neither roll-ups nor Citus.
 */
import type { Context } from '../../runtime.ts';
import { normalize } from '../tree/normalize.ts';
import type { Scan } from '../tree/tree.ts';
import { adaptToCluster } from './cluster.ts';
import { type KeysUsage, readLastRows } from './last-rows.ts';
import { withNotExists } from './not-exists.ts';
import { readTotals, type TotalsUsage } from './totals.ts';
import { readTotalsByDifference } from './totals-by-difference.ts';

/** What a statement does with a scan's rows. The less it needs of them, the more can be replaced. */
export type Usage = { kind: 'rows' } | TotalsUsage | KeysUsage;

export interface RewrittenScan extends Scan {
  /** Whether a roll-up stands in for the rows. The scan is then valid only for the usage that was given. */
  isRolledUp: boolean;
}

function readRollup(scan: Scan, usage: Usage, context: Context): Scan | undefined {
  switch (usage.kind) {
    case 'rows':
      return undefined;
    case 'totals':
      return readTotals(scan, usage, context) ?? readTotalsByDifference(scan, usage, context);
    case 'keys':
      return readLastRows(scan, usage, context);
  }
}

export function rewrite(scan: Scan, context: Context, usage: Usage = { kind: 'rows' }): RewrittenScan {
  const normalized = { ...scan, where: normalize(scan.where) };
  const rolledUp = readRollup(normalized, usage, context);
  const rewritten = adaptToCluster(withNotExists(rolledUp ?? normalized, context), context);
  return { ...rewritten, isRolledUp: rolledUp !== undefined };
}
