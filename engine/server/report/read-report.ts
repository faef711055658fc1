/** Converts the result of a report's statement into rows and a summary. */
import { sql } from 'kysely';
import { pick } from 'lodash-es';
import type { Values } from '../../schema/json.ts';
import { queryReadOnly } from '../database/database.ts';
import type { Context } from '../runtime.ts';
import { decode, type Paging, formatRows } from '../query/read.ts';
import type { ReportQuery } from './report-query.ts';
import {
  keyColumn,
  ROW_POSITION,
  reportSql,
  ROW_COUNT,
  selectedMeasures,
  summaryColumn,
} from './report-sql.ts';

export function reportRows(raw: Values[], query: ReportQuery, offset: number, context: Context): Values[] {
  const rows = raw
    .filter((row) => row[ROW_POSITION] !== null)
    .map((row) => ({
      key: JSON.stringify(query.report.groups.map((group, index) => decode(row[keyColumn(index)], group))),
      ...pick(row, Object.keys(query.select)),
    }));
  return formatRows(rows, query, offset, context);
}

export function summaryIn(raw: Values, query: ReportQuery): Values {
  return Object.fromEntries(
    selectedMeasures(query).map(([key, { field }], index) => [key, decode(raw[summaryColumn(index)], field)]),
  );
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
  const [first = {}] = raw;
  return {
    totalCount: first[ROW_COUNT],
    list: reportRows(raw, query, offset, context),
    summary: summaryIn(first, query),
  };
}
