/** A drill-down is a list at the report's own URL, so that Back, a reload and a shared link all work. */
import { compact, omit } from 'lodash-es';
import { exportedColumns } from '../../schema/view/export-sheet.ts';
import { displayValue } from '../../schema/field-types/index.ts';
import type { Values } from '../../schema/json.ts';
import { withParams } from '../../schema/url.ts';
import type { PageView } from '../../schema/view/views.ts';
import type { FilterValues } from '../list/list-query.ts';

/** The history state that a link to a drill-down carries. */
export interface DrillOrigin {
  /** The report's query string. */
  search: string;
  rowLabel: string;
}

const DRILL_PARAMS = ['DrillRow', 'DrillColumn'];

/**
 * Every applied filter is written out, so that a default such as "the last 30 days" does not change what the link shows
 * later.
 */
export function buildDrillSearch(filters: FilterValues, row: Values, column: string): string {
  return withParams('', { ...filters, DrillRow: row.key as string | undefined, DrillColumn: column });
}

/** The label of a report's row, made of its grouping columns. */
export function formatReportRowLabel(page: PageView, row: Values): string {
  const labelColumns = exportedColumns(page).filter(
    ({ name }) => name !== 'ordinalNum' && !page.report?.measures[name],
  );
  return compact(labelColumns.map((column) => displayValue(row[column.name], column))).join(' ');
}

/** Builds the list page for a drill-down. Returns undefined if `measure` is not one that the report can drill into. */
export function buildDrillPage(
  page: PageView,
  measure: string | null,
  rowLabel: string | undefined,
): PageView | undefined {
  const column = page.columns.find(({ name }) => name === measure);
  const columns = column && page.report?.drills[page.report.measures[column.name]?.drill ?? -1];
  if (!column || !columns) return undefined;
  const cell = DRILL_PARAMS.map((name) => ({
    name,
    title: name,
    field: name,
    params: [name],
    type: 'text' as const,
    op: 'eq' as const,
    dependsOn: [],
    disabledBy: [],
    variants: [],
  }));
  return {
    ...omit(page, 'report', 'personal', 'description', 'refresh', 'tabs'),
    title: compact([page.title, rowLabel, column.group, column.title]).join(' · '),
    columns,
    requireFilter: false,
    filters: [...page.filters, ...cell].map((filter) => ({ ...filter, place: 'nowhere' })),
  };
}
