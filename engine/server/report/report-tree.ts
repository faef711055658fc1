/** The tree of a report's statement: which scans give which measures. */
import { compact, filter, reject } from 'lodash-es';
import { allOf } from '../../schema/conditions.ts';
import type { AggregateMeasure, Field, ReportSide } from '../../schema/model.ts';
import { aggregatesOf } from '../../schema/report.ts';
import { withinScope } from '../query/query.ts';
import type { Scan } from '../query/tree/tree.ts';
import type { Context } from '../runtime.ts';
import { measuredWhere, pivotOf, type ReportQuery, rowsOfSide } from './report-query.ts';

/** One scan that is grouped by itself, so that the rows of one side cannot multiply those of another. */
export interface ReportPart {
  side: ReportSide;
  scan: Scan;
  measures: AggregateMeasure[];
  /** The scan already applies the measures' own conditions. */
  isPrefiltered?: boolean;
  /** A group that is nearly unique among the scan's rows. Each measure is then the `max` of the same date. */
  nearlyUniqueGroup?: Field;
}

export interface DistinctCount {
  measure: AggregateMeasure;
  scan: Scan;
  /** The scan repeats few values, so removing duplicates before grouping would not pay. */
  hasFewDuplicates?: boolean;
}

/** Measures that are computed only for the groups on the page, instead of for all groups. */
export interface PageMeasures {
  measures: AggregateMeasure[];
  /** It is read once for each group on the page, through the index of `key`. */
  scan: Scan;
  key: Field;
  /** Gives the measures for the summary. */
  summary: Scan;
}

export interface ReportTree {
  groups: Field[];
  parts: ReportPart[];
  distinctCounts: DistinctCount[];
  pageMeasures?: PageMeasures;
}

/** One part for each side and one scan for each distinct count, all within the caller's scope. */
export function buildReportTree(
  query: ReportQuery,
  measures: AggregateMeasure[],
  context: Context,
): ReportTree {
  const { report, filters } = query;
  const declared = [...report.measures.values()].flatMap(aggregatesOf);
  const parts = report.sides.flatMap((side, index) => {
    const isOfSide = (measure: AggregateMeasure): boolean => measure.side === side;
    // The source and a side without measures are read even so, since they contribute groups.
    if (index > 0 && declared.some(isOfSide) && !measures.some(isOfSide)) return [];
    const scan = withinScope(rowsOfSide(report, side, filters, context.caller), context);
    return { side, scan, measures: reject(measures.filter(isOfSide), { kind: 'distinct' }) };
  });
  const distinctCounts = filter(measures, { kind: 'distinct' }).map((measure) => {
    const { entity, where } = rowsOfSide(report, measure.side, filters, context.caller);
    return {
      measure,
      scan: withinScope({ entity, where: allOf(where, measuredWhere(measure, context.caller)) }, context),
    };
  });
  return { groups: compact([...query.groups, pivotOf(query)?.group]), parts, distinctCounts };
}
