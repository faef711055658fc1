/** Rewrites the scan of one page. For a page far into a list, it first queries a roll-up to learn what can be skipped. */
import { sql } from 'kysely';
import { orderBy } from 'lodash-es';
import { allOf, conjunctsOf, fieldsIn } from '../../../schema/conditions.ts';
import type { Condition, Field, Sort } from '../../../schema/model.ts';
import { withheldWhere } from '../../../schema/withheld.ts';
import { queryReadOnly } from '../../database/database.ts';
import { type Context, isOnCluster } from '../../runtime.ts';
import { FromClause } from '../sql/from-clause.ts';
import { buildCount } from '../sql/select.ts';
import { normalize } from '../tree/normalize.ts';
import type { Scan, Selection } from '../tree/tree.ts';
import { isFasterGrouped } from './group-lines.ts';
import { rewrite } from './rewrite.ts';
import { ROW_COUNT } from './rollup-columns.ts';
import { readTotals } from './totals.ts';

/** Skipping fewer rows than this is faster than querying a roll-up. */
const FAR_OFFSET = 20_000;
/** This many matches are sorted in about a millisecond. */
const FEW_MATCHES = 2000;

/** A page starts after `offset` rows of `scan`. */
export interface PageStart {
  scan: Scan;
  offset: number;
}

export interface PagePlan extends PageStart {
  /** The scan gives only the page's ids. A second statement reads their rows, under the query's whole condition. */
  readsIdsFirst: boolean;
  /** Given a LIMIT, the planner may overestimate a search's matches and read the table in order instead of its index. */
  findsAllIds: boolean;
}

/** The number of rows in each month or day, in the order of the list. Undefined if no roll-up can tell. */
async function countByPeriod(
  scan: Scan,
  { field, order }: Sort,
  size: 'month' | 'day',
  context: Context,
): Promise<{ start: string; count: number }[] | undefined> {
  const period: Field = { ...field, type: size, origin: { kind: 'bucket', of: field, size } };
  const totals = rewrite(scan, context, { kind: 'totals', values: [[period]] });
  if (!totals.isRolledUp) return undefined;
  const source = new FromClause(totals, context);
  const periods = await queryReadOnly<{ start: string; count: number }>(
    context,
    sql`select ${source.value([period])} as start, sum(${source.value([ROW_COUNT])}) as count
      from ${source.from()} group by 1`,
  );
  // Rows without a time come last, and a bound on the time would drop them.
  return periods.every(({ start }) => start) ? orderBy(periods, 'start', order) : undefined;
}

/** In a list that is sorted by a roll-up's time, finds the page's month and then its day, and leaves out all before. */
export async function skipEarlierDays(page: PageStart, sort: Sort, context: Context): Promise<PageStart> {
  const { entity } = page.scan;
  if (!entity.rollups.some(({ time }) => time === sort.field)) return page;
  if (withheldWhere(entity, context.caller, sort.field)) return page;
  const [onwards, upTo] = sort.order === 'asc' ? (['gte', 'lte'] as const) : (['lte', 'gte'] as const);
  let { scan, offset } = page;
  let withinMonth: Condition | undefined;
  for (const size of ['month', 'day'] as const) {
    const periods = await countByPeriod(
      { entity, where: allOf(scan.where, withinMonth) },
      sort,
      size,
      context,
    );
    let skipped = 0;
    const found = periods?.find(({ count }) => (skipped += count) > offset);
    if (!found) break;
    const value = size === 'month' ? found.start.slice(0, 7) : found.start;
    scan = { ...scan, where: allOf(scan.where, { kind: 'compare', path: [sort.field], op: onwards, value }) };
    offset -= skipped - found.count;
    withinMonth = { kind: 'compare', path: [sort.field], op: upTo, value };
  }
  return { scan, offset };
}

/**
 * Many lists have a condition on a computed field that is slow to test and rules out nothing. This drops such
 * conditions if a roll-up counts the same `total` without them.
 */
async function dropRedundantConditions(
  scan: Scan,
  total: number,
  context: Context,
): Promise<Scan | undefined> {
  const parts = conjunctsOf(normalize(scan.where));
  const onColumns = parts.filter((part) => fieldsIn(part).every(({ origin }) => origin.kind === 'column'));
  const simpler = { ...scan, where: allOf(...onColumns) };
  if (onColumns.length === parts.length || !readTotals(simpler, { kind: 'totals' }, context))
    return undefined;
  const count = buildCount(rewrite(simpler, context, { kind: 'totals' }), {}, context);
  const [found] = await queryReadOnly<{ count: number }>(context, count);
  return found?.count === total ? simpler : undefined;
}

function usesSearchIndex({ where }: Scan): boolean {
  return conjunctsOf(normalize(where)).some(
    (part) => part.kind === 'compare' && part.op === 'contains' && part.path.at(-1)?.index === 'search',
  );
}

/** `total` is the number of rows in the scan. */
export async function rewritePage(
  page: PageStart,
  { sort, onePer }: Selection,
  total: number,
  context: Context,
): Promise<PagePlan> {
  const isFar = page.offset >= FAR_OFFSET && !onePer;
  const { scan, offset } = isFar && sort ? await skipEarlierDays(page, sort, context) : page;
  const simpler = isFar && offset === page.offset && (await dropRedundantConditions(scan, total, context));
  // With the ids in hand, a cluster reads only those rows' part of the sharded tables.
  const helpsCluster = isOnCluster(context) && !onePer && scan.entity.table !== '';
  const rewritten = rewrite(simpler || scan, context);
  const groupsLines = sort && !onePer && (await isFasterGrouped(scan.entity, sort.field, total, context));
  return {
    scan: groupsLines ? { ...rewritten, hints: { ...rewritten.hints, groupsLines } } : rewritten,
    offset,
    readsIdsFirst: Boolean(simpler || groupsLines) || helpsCluster,
    findsAllIds: total <= FEW_MATCHES && usesSearchIndex(scan),
  };
}
