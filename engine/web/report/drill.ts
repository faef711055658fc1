/** A drill-down is a list at the report's own URL, so that Back, a reload and a shared link all work. */
import { compact, omit } from 'lodash-es';
import { exportedColumns } from '../../schema/view/export-sheet.ts';
import { displayValue } from '../../schema/field-types/index.ts';
import type { Values } from '../../schema/json.ts';
import { DRILL_PARAMS, WITH_ROW_ACTIONS } from '../../schema/protocol.ts';
import { withParams } from '../../schema/url.ts';
import type { ColumnView, PageView } from '../../schema/view/views.ts';
import type { FilterValues } from '../list/list-query.ts';

/** The history state that a link to a drill-down carries. */
export interface DrillOrigin {
  /** The report's query string. */
  search: string;
  rowLabel: string;
}

/**
 * Every applied filter is written out, so that a default such as "the last 30 days" does not change what the link shows
 * later.
 */
export function buildDrillSearch(filters: FilterValues, row: Values, { name, pivot }: ColumnView): string {
  return withParams('', {
    ...filters,
    DrillRow: row.key as string | undefined,
    DrillPivot: pivot?.key,
    DrillColumn: pivot?.measure ?? name,
  });
}

/** The label of a cell's groups: the grouping columns of its row, and in a pivot the heading of its column. */
export function formatGroupLabel(page: PageView, row: Values, { pivot }: ColumnView): string {
  const labelColumns = exportedColumns(page).filter(
    ({ name }) => name !== 'ordinalNum' && !page.report?.measures[name],
  );
  const labels = labelColumns.map((column) => displayValue(row[column.name], column));
  return compact([...labels, pivot?.heading]).join(' ');
}

/** Builds the list page for a drill-down. Returns undefined if `measure` is not one that the report can drill into. */
export function buildDrillPage(
  page: PageView,
  measure: string | null,
  rowLabel: string | undefined,
): PageView | undefined {
  const column = page.columns.find(({ name }) => name === measure);
  const { drill = -1, entity = '' } = (column && page.report?.measures[column.name]) ?? {};
  const columns = page.report?.drills[drill];
  if (!column || !columns) return undefined;
  const detail = page.report?.details[entity];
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
    url: withParams(page.url, { [WITH_ROW_ACTIONS]: detail && true }),
    columns,
    rowActions: compact([detail]),
    requireFilter: false,
    filters: [...page.filters, ...cell].map((filter) => ({ ...filter, place: 'nowhere' })),
  };
}
