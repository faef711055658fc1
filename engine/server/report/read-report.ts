/** Converts the result of a report's statement into rows and a summary. */
import { sql } from 'kysely';
import { pick } from 'lodash-es';
import type { Json, JsonObject, Values } from '../../schema/json.ts';
import { msg } from '../../schema/messages.ts';
import type { Field, Measure, Pivot } from '../../schema/model.ts';
import { MAX_PIVOT_COLUMNS } from '../../schema/protocol.ts';
import type { PivotValue } from '../../schema/view/views.ts';
import { queryReadOnly } from '../database/database.ts';
import { RequestError } from '../errors.ts';
import type { Context } from '../runtime.ts';
import { decode, type Paging, formatRows } from '../query/read.ts';
import { CELLS, fromPivotJson, PIVOT } from './pivot-sql.ts';
import { pivotOf, type ReportQuery, selectedMeasures } from './report-query.ts';
import { keyColumn, ROW_POSITION, reportSql, ROW_COUNT, summaryColumn } from './report-sql.ts';

/** What the statement's first row says about the whole report. */
export interface ReportResult {
  totalCount: number;
  summary: Values;
  pivot?: PivotValue[];
  /** Formats a batch of the statement's rows. */
  rowsIn(raw: Values[], offset: number): Values[];
}

/** What names a row, or a value of the pivot, in a request for the rows behind it. */
const keyOf = (groups: Field[], valueAt: (index: number) => unknown): string =>
  JSON.stringify(groups.map((group, index) => decode(valueAt(index), group)));

function decodeMeasures(
  measures: [string, Measure][],
  valueAt: (index: number, field: Field) => unknown,
): JsonObject {
  return Object.fromEntries(
    measures.map(([key, { field }], index) => [key, decode(valueAt(index, field), field)]),
  );
}

function readPivot(
  first: Values,
  query: ReportQuery,
  { group, heading }: Pivot,
  context: Context,
): { values: PivotValue[]; totals: JsonObject[]; cellsIn(row: Values): JsonObject[] } {
  const [count, emptyCell, found] = first[PIVOT] as [number, Json[], Json[][] | null];
  if (count > MAX_PIVOT_COLUMNS)
    throw new RequestError(
      'tooManyRows',
      msg('“{title}”有 {count} 个不同的值，透视表最多 {limit} 列，请缩小查询范围', {
        title: msg(group.title),
        count,
        limit: MAX_PIVOT_COLUMNS,
      }),
    );
  const measures = selectedMeasures(query);
  const decodeCell = (cell: Json[]): JsonObject =>
    decodeMeasures(measures, (index, field) => fromPivotJson(cell[index], field));
  const columns = (found ?? []).map(([value, shown, ...totals]) => ({
    value: fromPivotJson(value, group),
    shown: fromPivotJson(shown, heading),
    totals,
  }));
  const values = columns.map(({ value, shown }) => ({ key: keyOf([group], () => value), value: shown }));
  return {
    values: formatRows(values, { select: { value: heading } }, 0, context),
    totals: columns.map(({ totals }) => decodeCell(totals)),
    cellsIn(row) {
      const filled = (row[CELLS] ?? []) as Json[][];
      const cells = new Map(filled.map(([value, ...cell]) => [fromPivotJson(value, group), cell]));
      return columns.map(({ value }) => decodeCell(cells.get(value) ?? emptyCell));
    },
  };
}

/** Throws if the pivot has too many columns. */
export function reportResult(first: Values, query: ReportQuery, context: Context): ReportResult {
  const declared = pivotOf(query);
  const pivot = declared && readPivot(first, query, declared, context);
  return {
    totalCount: Number(first[ROW_COUNT]),
    summary: {
      ...decodeMeasures(selectedMeasures(query), (index) => first[summaryColumn(index)]),
      ...(pivot && { cells: pivot.totals }),
    },
    pivot: pivot?.values,
    rowsIn(raw, offset) {
      const rows = raw
        .filter((row) => row[ROW_POSITION] !== null)
        .map((row) => ({
          key: keyOf(query.groups, (index) => row[keyColumn(index)]),
          ...pick(row, Object.keys(query.select)),
          ...(pivot && { cells: pivot.cellsIn(row) }),
        }));
      return formatRows(rows, query, offset, context);
    },
  };
}

export async function readReport(
  context: Context,
  query: ReportQuery,
  { index, size }: Paging,
): Promise<object> {
  const offset = (index - 1) * size;
  const raw = await queryReadOnly<Values>(
    context,
    reportSql(query, context, sql`limit ${size} offset ${offset}`),
  );
  const result = reportResult(raw[0] ?? {}, query, context);
  const { totalCount, summary, pivot } = result;
  return { totalCount, list: result.rowsIn(raw, offset), summary, ...(pivot && { pivot }) };
}
