/** Applies the tab and the focused column that a report's URL names. */
import { find, pickBy, some } from 'lodash-es';
import type { ColumnView, PageView } from '../../schema/view/views.ts';
import type { ListQuery } from '../list/list-query.ts';

type TabAndFocus = Pick<ListQuery, 'tab' | 'focus'>;

export function findFocusedColumn({ columns }: PageView, { focus }: TabAndFocus): ColumnView | undefined {
  return focus ? (find(columns, { key: focus }) ?? find(columns, { name: focus })) : undefined;
}

export function findActiveTab(page: PageView, requested: TabAndFocus): string | undefined {
  const { tabs = [] } = page;
  return findFocusedColumn(page, requested)?.tab ?? (find(tabs, { name: requested.tab }) ?? tabs[0])?.name;
}

/** Shows only the active tab's columns, plus the focused column even if it was hidden. */
export function applyTabAndFocus(page: PageView, requested: TabAndFocus): PageView {
  const [tab, focus] = [findActiveTab(page, requested), findFocusedColumn(page, requested)];
  const isOnTab = (column: ColumnView): boolean => !column.tab || column.tab === tab;
  const columns = page.columns.map((column) =>
    column === focus
      ? { ...column, display: true, isFocus: true }
      : { ...column, display: column.display && isOnTab(column) },
  );
  const { report } = page;
  if (!tab || !report?.chart) return { ...page, columns };
  const series = pickBy(report.chart.series, (_, name) => some(page.columns.filter(isOnTab), { name }));
  return { ...page, columns, report: { ...report, chart: { ...report.chart, series } } };
}
