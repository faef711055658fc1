/** Passes a report's scans through the rewriting step, and splits its measures so that roll-ups can give most of them. */
import { compact, difference, map, partition, uniq } from 'lodash-es';
import { allOf, conjunctsOf } from '../../schema/conditions.ts';
import type { AggregateMeasure, Condition, Field, Path, ReportSide } from '../../schema/model.ts';
import { isAdditive, pathOnSide } from '../../schema/report.ts';
import { rewrite, type Usage } from '../query/rewrite/rewrite.ts';
import { normalize, rejectsNull } from '../query/tree/normalize.ts';
import type { Context } from '../runtime.ts';
import { measuredWhere } from './report-query.ts';
import type { DistinctCount, ReportPart, ReportTree } from './report-tree.ts';

const pathsOn = (side: ReportSide, groups: Field[]): Path[] =>
  groups.map((group) => pathOnSide(side, [group]));

const conditionsOf = (measures: AggregateMeasure[], { caller }: Context): Condition[] =>
  measures.map((measure) => measuredWhere(measure, caller));

function fromRollup(part: ReportPart, usage: Usage, context: Context): ReportPart | undefined {
  const scan = rewrite(part.scan, context, usage);
  return scan.isRolledUp ? { ...part, scan } : undefined;
}

/** The part on a roll-up's totals, if it has only counts and sums. */
function fromTotals(part: ReportPart, groups: Field[], context: Context): ReportPart | undefined {
  const { side, measures, isPrefiltered } = part;
  const usage: Usage = {
    kind: 'totals',
    values: pathsOn(side, groups),
    conditions: isPrefiltered ? [] : conditionsOf(measures, context),
    sums: compact(map(measures, 'input')),
  };
  return measures.every(isAdditive) ? fromRollup(part, usage, context) : undefined;
}

/** The part on a roll-up of last rows, if it needs no more than the groups and the latest time of each. */
function fromLastRows(part: ReportPart, groups: Field[], context: Context): ReportPart | undefined {
  const { side, scan, measures } = part;
  const [latest, ...others] = uniq(map(measures, 'input'));
  const isPlainMax = (measure: AggregateMeasure): boolean =>
    measure.kind === 'max' && conjunctsOf(normalize(measuredWhere(measure, context.caller))).length === 0;
  if (others.length > 0 || !measures.every(isPlainMax)) return undefined;
  const values = pathsOn(side, groups);
  for (const group of groups) {
    const [key, ...rest] = pathOnSide(side, [group]);
    // Rows without the key would form a group, which such a roll-up lacks. Old rows may lack even a required field.
    if (!key || rest.length > 0 || !rejectsNull(scan.where, key)) continue;
    const usage: Usage = { kind: 'keys', key, values, latest };
    const rewritten = fromRollup({ ...part, nearlyUniqueGroup: group }, usage, context);
    if (rewritten) return rewritten;
  }
  return undefined;
}

/** A side is read once for each roll-up that gives some of its measures, and once more for those that none gives. */
function splitPart(part: ReportPart, groups: Field[], context: Context): ReportPart[] {
  const { scan } = part;
  const totalsOf = (measures: AggregateMeasure[]): ReportPart | undefined =>
    fromTotals({ ...part, measures }, groups, context);
  const whole = totalsOf(part.measures);
  if (whole) return [whole];
  const [covered, others] = partition(part.measures, (measure) => totalsOf([measure]));
  if (covered.length === 0)
    return [fromLastRows(part, groups, context) ?? { ...part, scan: rewrite(scan, context) }];

  const bundles: AggregateMeasure[][] = [];
  for (const measure of covered) {
    const bundle = bundles.find((each) => totalsOf([...each, measure]));
    if (bundle) bundle.push(measure);
    else bundles.push([measure]);
  }
  // The parts above give every group, so each other measure needs only the rows that meet its own condition.
  const prefiltered = others.map((measure) => {
    const narrowed = { ...scan, where: allOf(scan.where, measuredWhere(measure, context.caller)) };
    return fromTotals({ ...part, scan: narrowed, measures: [measure], isPrefiltered: true }, groups, context);
  });
  const parts = compact([...bundles.map(totalsOf), ...prefiltered]);
  const measures = difference(others, ...map(parts, 'measures'));
  if (measures.length === 0) return parts;
  const where = allOf(scan.where, { kind: 'any', of: conditionsOf(measures, context) });
  return [...parts, { ...part, measures, scan: rewrite({ ...scan, where }, context) }];
}

function rewriteDistinctCount(
  { measure, scan }: DistinctCount,
  groups: Field[],
  context: Context,
): DistinctCount {
  const { side, input } = measure;
  const rewritten = rewrite(
    scan,
    context,
    input && { kind: 'keys', key: input, values: pathsOn(side, groups) },
  );
  return { measure, scan: rewritten, hasFewDuplicates: rewritten.isRolledUp };
}

/**
 * A report may have a group for each of a million keys. If one roll-up gives the groups and another the summary,
 * counts and sums are computed for the groups of one page alone.
 */
function deferToPage(
  tree: ReportTree,
  deferrable: AggregateMeasure[],
  context: Context,
): ReportTree | undefined {
  const [part, ...others] = tree.parts;
  const measures = deferrable.filter(isAdditive);
  if (!part || others.length > 0 || tree.distinctCounts.length > 0 || measures.length === 0) return undefined;
  const grouped = fromLastRows(
    { ...part, measures: difference(part.measures, measures) },
    tree.groups,
    context,
  );
  const summary = grouped && fromTotals({ ...part, measures }, [], context)?.scan;
  if (!grouped?.nearlyUniqueGroup || !summary) return undefined;
  return {
    ...tree,
    parts: [grouped],
    pageMeasures: { measures, scan: rewrite(part.scan, context), key: grouped.nearlyUniqueGroup, summary },
  };
}

/** `deferrable` lists the measures that are needed only for one page's groups and for the summary. */
export function rewriteReport(
  tree: ReportTree,
  deferrable: AggregateMeasure[],
  context: Context,
): ReportTree {
  const { groups, parts, distinctCounts } = tree;
  return (
    deferToPage(tree, deferrable, context) ?? {
      groups,
      parts: parts.flatMap((part) => splitPart(part, groups, context)),
      distinctCounts: distinctCounts.map((count) => rewriteDistinctCount(count, groups, context)),
    }
  );
}
