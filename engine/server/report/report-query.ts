/** Builds the query for a report's rows, or for the rows behind one cell, from a request's parameters. */

import { attempt, isObjectLike, map } from 'lodash-es';
import { canSee, withoutHiddenFields, matchScopePaths } from '../../schema/access.ts';
import type { Caller } from '../../schema/caller.ts';
import { allOf } from '../../schema/conditions.ts';
import { parseOperand } from '../../schema/field-types/index.ts';
import type { Scalar } from '../../schema/json.ts';
import type {
  Condition,
  Field,
  List,
  Page,
  Report,
  ReportSide,
  Sort,
  AggregateMeasure,
} from '../../schema/model.ts';
import { msg } from '../../schema/messages.ts';
import { conditionOnSide, drillListOf, underlyingField, isAggregateMeasure } from '../../schema/report.ts';
import type { Context } from '../runtime.ts';
import { filterConditions, selectOf, sortOf } from '../query/list-query.ts';
import { Params } from '../params.ts';
import type { Query } from '../query/query.ts';
import { RequestError } from '../errors.ts';

export interface ReportQuery {
  report: Report;
  /** The active filters, as a condition on the report's source entity. */
  filters: Condition;
  select: Query['select'];
  sort: Sort;
}

/**
 * The rows of one side that the report includes. Cells and their drill-downs both start here, so they cannot disagree.
 */
export function rowsOfSide(
  side: ReportSide,
  filters: Condition,
  caller: Caller,
): Pick<Query, 'entity' | 'where'> {
  const path = side.within?.get(caller.kind);
  return {
    entity: side.entity,
    where: allOf(side.where, conditionOnSide(side, filters), path && matchScopePaths([path], caller)),
  };
}

/** `list` must already be narrowed to what the caller may see. */
export function reportQuery(report: Report, list: List, params: Params, context: Context): ReportQuery {
  const names = map(list.columns, 'name');
  const omitted = params
    .list('Without')
    .map((name) => new Params({ Without: name }).choice('Without', names));
  return {
    report,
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
  if (group.origin.kind === 'bucket' && group.origin.size === 'hour')
    return { kind: 'in', path: [group], values: [parseOperand(given, group)] };
  // A stored value may since have been removed from its dictionary, so an enum is parsed as its underlying type.
  const plain = typeof field.options?.[0]?.value === 'number' ? 'integer' : 'text';
  if (group === field)
    return {
      kind: 'in',
      path,
      values: [parseOperand(given, field.type === 'enum' ? { type: plain } : field)],
    };
  const [first, last] = group.type === 'code' ? [`${given}-01`, `${given}-12`] : [given, given];
  return allOf(
    { kind: 'compare', path, op: 'gte', value: parseOperand(first, field) },
    { kind: 'compare', path, op: 'lte', value: parseOperand(last, field) },
  );
}

/** Matches the source rows of the report row with this key. */
function inRow(key: string, groups: Field[]): Condition {
  const conditions = attempt(() => {
    const values = JSON.parse(key) as unknown;
    const fits = Array.isArray(values) && values.length === groups.length && !values.some(isObjectLike);
    return fits && groups.map((group, index) => inGroup(group, values[index] as Scalar | null));
  });
  if (Array.isArray(conditions)) return allOf(...conditions);
  throw new RequestError(
    'badRequest',
    msg('参数 DrillRow 应是报表中某一行的 key，不能是“{value}”', { value: key }),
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
    return measure && isAggregateMeasure(measure) ? { name, measure } : [];
  });
  if (params.one('DrillRow')) params.required('DrillColumn');
  const name = params.choice('DrillColumn', map(aggregates, 'name'));
  return aggregates.find((each) => each.name === name)?.measure;
}

/** The query for the rows behind a cell. Without DrillRow, the cell is the summary's. */
export function drillQuery(context: Context, page: Page, tally: AggregateMeasure, params: Params): Query {
  const { catalog, caller } = context;
  const { side, kind, input } = tally;
  const { filters } = withoutHiddenFields(page.list, caller);
  const groups = page.report?.groups ?? [];
  const key = params.one('DrillRow');

  const { entity, where } = rowsOfSide(
    side,
    allOf(...filterConditions(filters, params, context), key ? inRow(key, groups) : undefined),
    caller,
  );
  const drillList = drillListOf(catalog, page, tally);
  const columns = drillList.columns.filter(({ field }) => canSee(field, caller));
  return {
    entity,
    where: allOf(where, tally.where),
    select: selectOf(columns, side.paths ? [] : filters, params),
    sort: sortOf({ ...drillList, columns }, params),
    onePer: kind === 'distinct' && input ? { field: input, firstBy: drillList.sort } : undefined,
  };
}
