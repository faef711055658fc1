/** Builds the query for a report's rows, or for the rows behind one cell, from a request's parameters. */

import { attempt, compact, isObjectLike, map } from 'lodash-es';
import { canSee, withoutHiddenFields, matchScopePaths, rowsAllowingAction } from '../../schema/access.ts';
import type { Caller } from '../../schema/caller.ts';
import { allOf, fieldsIn } from '../../schema/conditions.ts';
import { parseOperand } from '../../schema/field-types/index.ts';
import type { Scalar } from '../../schema/json.ts';
import {
  type AggregateMeasure,
  type Condition,
  type Field,
  type List,
  type Measure,
  NEVER,
  type Page,
  type Pivot,
  type Report,
  type ReportSide,
  type Sort,
} from '../../schema/model.ts';
import { msg } from '../../schema/messages.ts';
import { DRILL_DETAIL, WITH_ROW_ACTIONS } from '../../schema/protocol.ts';
import { daysOfPeriod } from '../../schema/periods.ts';
import {
  conditionOnSide,
  drillListOf,
  drillTargetOf,
  headingFor,
  pathOnSide,
  rowGroupsOf,
  underlyingField,
} from '../../schema/report.ts';
import { withheldWhere } from '../../schema/withheld.ts';
import type { Context } from '../runtime.ts';
import { filterConditions, selectOf, sortOf } from '../query/list-query.ts';
import { Params } from '../params.ts';
import type { Query } from '../query/query.ts';
import { RequestError } from '../errors.ts';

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

/** Matches the source rows that have this value of a group. */
function inGroup(group: Field, given: Scalar | null): Condition {
  const field = underlyingField(group);
  const path = [field];
  if (given === null) return { kind: 'isNull', path };
  const size = group.origin.kind === 'bucket' ? group.origin.size : undefined;
  if (size === 'hour') return { kind: 'in', path: [group], values: [parseOperand(given, group)] };
  // A stored value may since have been removed from its dictionary, so an enum is parsed as its underlying type.
  const plain = typeof field.options?.[0]?.value === 'number' ? 'integer' : 'text';
  if (!size)
    return {
      kind: 'in',
      path,
      values: [parseOperand(given, field.type === 'enum' ? { type: plain } : field)],
    };
  const [first, last] = daysOfPeriod(String(given), size);
  return allOf(
    { kind: 'compare', path, op: 'gte', value: parseOperand(first, field) },
    { kind: 'compare', path, op: 'lte', value: parseOperand(last, field) },
  );
}

/** Matches the source rows that have the values of `groups` in the key that the parameter gives, if it gives one. */
function inKey(params: Params, name: 'DrillRow' | 'DrillPivot', groups: Field[]): Condition | undefined {
  const key = params.one(name);
  if (!key) return undefined;
  const conditions = attempt(() => {
    const values = JSON.parse(key) as unknown;
    const fits = Array.isArray(values) && values.length === groups.length && !values.some(isObjectLike);
    return fits && groups.map((group, index) => inGroup(group, values[index] as Scalar | null));
  });
  if (Array.isArray(conditions)) return allOf(...conditions);
  throw new RequestError(
    'badRequest',
    name === 'DrillRow'
      ? msg('参数 DrillRow 应是报表中某一行的 key，不能是“{value}”', { value: key })
      : msg('参数 DrillPivot 应是透视表中某一列的 key，不能是“{value}”', { value: key }),
  );
}

/** The measure that the request drills into, if any. */
export function drilledMeasure(
  report: Report,
  { columns }: List,
  params: Params,
): AggregateMeasure | undefined {
  const aggregates = columns.flatMap(({ name, field }) => {
    const measure = report.measures.get(field.name);
    const target = measure && drillTargetOf(report, measure);
    return target ? { name, measure: target } : [];
  });
  if (params.one('DrillRow') ?? params.one('DrillPivot')) params.required('DrillColumn');
  const name = params.choice('DrillColumn', map(aggregates, 'name'));
  return aggregates.find((each) => each.name === name)?.measure;
}

/**
 * The query for the rows behind a cell. Without DrillRow the cell is in the summary, and without DrillPivot it is among
 * the totals of a pivot's rows.
 */
export function drillQuery(context: Context, page: Page, tally: AggregateMeasure, params: Params): Query {
  const { catalog, caller } = context;
  const { side, kind, input } = tally;
  const { filters } = withoutHiddenFields(page.list, caller);
  const report = page.report as Report;
  const inCell = [
    inKey(params, 'DrillRow', rowGroupsOf(report)),
    inKey(params, 'DrillPivot', compact([report.pivot?.group])),
  ];

  const { entity, where } = rowsOfSide(
    report,
    side,
    allOf(...filterConditions(filters, params, context), ...inCell),
    caller,
  );
  const drillList = drillListOf(catalog, page, tally);
  const columns = drillList.columns.filter(({ field }) => canSee(field, caller));
  return {
    entity,
    where: allOf(where, measuredWhere(tally, caller)),
    select: selectOf(columns, side.paths ? [] : filters, params),
    sort: sortOf({ ...drillList, columns }, params),
    offers: params.flag(WITH_ROW_ACTIONS)
      ? { [DRILL_DETAIL]: rowsAllowingAction(catalog, caller, entity, 'detail') ?? NEVER }
      : undefined,
    onePer: kind === 'distinct' && input ? { field: input, firstBy: drillList.sort } : undefined,
  };
}
