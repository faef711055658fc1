/** Builds the query for the rows behind one of a report's cells, from a request's parameters. */
import { attempt, compact, isObjectLike, map } from 'lodash-es';
import { canSee, rowsAllowingAction, withoutHiddenFields } from '../../schema/access.ts';
import { allOf } from '../../schema/conditions.ts';
import { parseOperand } from '../../schema/field-types/index.ts';
import type { Scalar } from '../../schema/json.ts';
import { msg } from '../../schema/messages.ts';
import {
  type AggregateMeasure,
  type Condition,
  type Field,
  type List,
  NEVER,
  type Page,
  type Report,
} from '../../schema/model.ts';
import { daysOfPeriod } from '../../schema/periods.ts';
import { DRILL_DETAIL, WITH_ROW_ACTIONS } from '../../schema/protocol.ts';
import { drillListOf, drillTargetOf, rowGroupsOf, underlyingField } from '../../schema/report.ts';
import { RequestError } from '../errors.ts';
import type { Params } from '../params.ts';
import { filterConditions, selectOf, sortOf } from '../query/list-query.ts';
import type { Query } from '../query/query.ts';
import type { Context } from '../runtime.ts';
import { measuredWhere, rowsOfSide } from './report-query.ts';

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
