/** Builds the query for a report's rows from a request's parameters. */
import { compact, map } from 'lodash-es';
import { matchScopePaths } from '../../schema/access.ts';
import type { Caller } from '../../schema/caller.ts';
import { allOf, fieldsIn } from '../../schema/conditions.ts';
import type {
  AggregateMeasure,
  Condition,
  Field,
  List,
  Measure,
  Pivot,
  Report,
  ReportSide,
  Sort,
} from '../../schema/model.ts';
import {
  conditionOnSide,
  headingFor,
  pathOnSide,
  rowGroupsOf,
  underlyingField,
} from '../../schema/report.ts';
import { withheldWhere } from '../../schema/withheld.ts';
import type { Context } from '../runtime.ts';
import { filterConditions, sortOf } from '../query/list-query.ts';
import { Params } from '../params.ts';
import type { Query } from '../query/query.ts';

export interface ReportQuery {
  report: Report;
  /** The groups that make a row. */
  groups: Field[];
  /** Absent if only the totals of a pivot's rows are asked for. */
  pivot?: Pivot;
  /** The active filters, as a condition on the report's source entity. */
  filters: Condition;
  select: Query['select'];
  sort: Sort;
}

/** The selected measures by their keys, in the order of the summary's columns. */
export function selectedMeasures({ report, select }: ReportQuery): [string, Measure][] {
  return Object.entries(select).flatMap(([key, { name }]): [string, Measure][] => {
    const measure = report.measures.get(name);
    return measure ? [[key, measure]] : [];
  });
}

/** The query's pivot, unless it has no measure to put in the cells. */
export function pivotOf(query: ReportQuery): Pivot | undefined {
  return selectedMeasures(query).length > 0 ? query.pivot : undefined;
}

/** A group would show a withheld value, so its rows are left out, as they are from a search for it. */
function notWithheld({ groups, pivot }: Report, side: ReportSide, caller: Caller): Condition | undefined {
  const heading = pivot?.heading.origin;
  const paths = [
    ...groups.map((group) => [underlyingField(group)]),
    ...(heading?.kind === 'from' && heading.path[0] === pivot?.group ? [heading.path] : []),
  ];
  const of = compact(
    paths.map((path) => {
      const origin = { kind: 'from' as const, path: pathOnSide(side, path) };
      return withheldWhere(side.entity, caller, { ...(path.at(-1) as Field), origin });
    }),
  );
  return of.length > 0 ? { kind: 'not', of: { kind: 'any', of } } : undefined;
}

/** The rows of its side that a measure takes. A total would give away a withheld value, so such a row is left out. */
export function measuredWhere({ side, input, where }: AggregateMeasure, caller: Caller): Condition {
  const fields = compact([input, ...fieldsIn(where)]);
  const of = compact(fields.map((field) => withheldWhere(side.entity, caller, field)));
  return of.length > 0 ? allOf(where, { kind: 'not', of: { kind: 'any', of } }) : where;
}

/**
 * The rows of one side that the report includes. Cells and their drill-downs both start here, so they cannot disagree.
 */
export function rowsOfSide(
  report: Report,
  side: ReportSide,
  filters: Condition,
  caller: Caller,
): Pick<Query, 'entity' | 'where'> {
  const path = side.within?.get(caller.kind);
  return {
    entity: side.entity,
    where: allOf(
      side.where,
      conditionOnSide(side, filters),
      path && matchScopePaths([path], caller),
      notWithheld(report, side, caller),
    ),
  };
}

/** `list` must already be narrowed to what the caller may see. */
export function reportQuery(report: Report, list: List, params: Params, context: Context): ReportQuery {
  const { pivot } = report;
  const names = compact([...map(list.columns, 'name'), pivot?.group.name]);
  const omitted = params
    .list('Without')
    .map((name) => new Params({ Without: name }).choice('Without', names));
  return {
    report,
    groups: rowGroupsOf(report),
    pivot:
      pivot && !omitted.includes(pivot.group.name)
        ? { ...pivot, heading: headingFor(pivot, context.caller) }
        : undefined,
    filters: allOf(...filterConditions(list.filters, params, context)),
    select: Object.fromEntries(
      list.columns.flatMap(({ name, field }) => (omitted.includes(name) ? [] : [[name, field]])),
    ),
    sort: sortOf(list, params),
  };
}
