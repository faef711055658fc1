/**
 * The steps that a pivot adds to a report's statement. The rows are read once and grouped into cells, and the totals of
 * the pivot's rows and columns are merged from those.
 */
import { sql } from 'kysely';
import { numberOrText } from '../../schema/decimal-text.ts';
import { isNumber } from '../../schema/field-types/index.ts';
import type { Json } from '../../schema/json.ts';
import { canSort } from '../../schema/link/list.ts';
import {
  ALWAYS,
  type AggregateMeasure,
  type Field,
  type Pivot,
  type ReportSide,
} from '../../schema/model.ts';
import { MAX_PIVOT_COLUMNS } from '../../schema/protocol.ts';
import type { Fragment } from '../database/database.ts';
import { columnOf } from '../database/tables.ts';
import { clausesOf } from '../query/query.ts';
import type { FromClause } from '../query/sql/from-clause.ts';
import { sortKey } from '../query/sql/select.ts';
import type { Context } from '../runtime.ts';
import { emptyAggregateSql, type MeasureInputs, measureSql } from './aggregates.ts';
import { withEmptyPeriodsSql } from './empty-periods.ts';
import { type MeasureNames, regroupedSql } from './grouped-sql.ts';
import { type ReportQuery, selectedMeasures } from './report-query.ts';

/** In each row: its cells that have rows, as a JSON array of `[value of the group, ...measures]`. */
export const CELLS = '@cells';
/** In the first row: `[number of values, empty cell, columns]`, where a column is `[value, heading, ...measures]`. */
export const PIVOT = '@pivot';

/** Unlike json_build_array, this takes any number of values. */
const jsonArray = (values: Fragment[]): Fragment =>
  sql`to_json(array[${sql.join(values.map((value) => sql`to_json(${value})`))}])`;

/** A number goes into JSON as text, because parsing JSON would round a long one. */
const exactly = (value: Fragment, field: Field): Fragment =>
  isNumber(field) ? sql`(${value})::text` : value;

/** Gives a value of `CELLS` or `PIVOT` as the driver would give it in a column. */
export function fromPivotJson(value: Json | undefined, field: Field): Json {
  return isNumber(field) && typeof value === 'string' ? numberOrText(value) : (value ?? null);
}

function headingSql({ group, heading }: Pivot, source: FromClause): Fragment {
  // However the group is computed, the grouped result has it as a column.
  const stored: Field = { ...group, origin: { kind: 'column' } };
  const path = heading.origin.kind === 'from' && heading !== group ? heading.origin.path : [heading];
  return source.value(path.map((field, index) => (index === 0 && field === group ? stored : field)));
}

export interface PivotSql {
  steps: Fragment[];
  /** The name of the step that has the pivot's rows, each with its totals and its `CELLS`. */
  rows: Fragment;
  /** The value of `PIVOT`. */
  columns: Fragment;
}

export function pivotSql(
  query: ReportQuery,
  pivot: Pivot,
  { measures, names, inputs }: { measures: AggregateMeasure[]; names: MeasureNames; inputs: MeasureInputs },
  context: Context,
): PivotSql {
  const { group, heading } = pivot;
  const key = sql.id(columnOf(group));
  const valuesFrom = (given: MeasureInputs): Fragment[] =>
    selectedMeasures(query).map(([, measure]) => exactly(measureSql(measure, given), measure.field));
  const regrouping = { from: [...query.groups, group], measures, names };

  const found = sql`pivot_values`;
  const filled = withEmptyPeriodsSql(
    { groups: found, group, measures, columnFor: names.columnFor, others: [], limit: MAX_PIVOT_COLUMNS },
    query,
    context,
  );
  // A pivot that is too wide will be refused, so neither its cells nor its columns are built.
  const valueCount = sql`(select count(${key}) from ${found})`;
  const fits = sql`${valueCount} <= ${sql.lit(MAX_PIVOT_COLUMNS)}`;
  const cells = {
    name: CELLS,
    value: sql`case when ${fits} then ${jsonArray([exactly(key, group), ...valuesFrom(inputs)])} end`,
  };

  const { source } = clausesOf(
    { entity: (query.report.sides[0] as ReportSide).entity, where: ALWAYS },
    context,
  );
  const [value, shown] = [sql.id(source.alias, columnOf(group)), headingSql(pivot, source)];
  // The order of masked headings would tell something about them.
  const order = [...(canSort(heading) ? [sortKey(shown, heading)] : []), sortKey(value, group)];
  const columns = sql`(
    select json_agg(${jsonArray([exactly(value, group), exactly(shown, heading), ...valuesFrom(inputs)])} order by ${sql.join(order)})
    from ${source.from(filled ? sql`(${filled})` : found)} where ${fits})`;
  const emptyCell = jsonArray(valuesFrom({ ...inputs, inRow: emptyAggregateSql }));
  return {
    steps: [
      sql`${found} as (${regroupedSql({ ...regrouping, to: [group] })})`,
      sql`pivot_rows as (${regroupedSql({ ...regrouping, to: query.groups }, cells)})`,
    ],
    rows: sql`pivot_rows`,
    columns: jsonArray([valueCount, emptyCell, columns]),
  };
}
