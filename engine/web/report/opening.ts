/** Applies the tab and the focused column that a report's URL names. */
import { find, pickBy, some } from 'lodash-es';
import type { ColumnView, PageView } from '../../schema/view/views.ts';
import type { ListQuery } from '../list/list-query.ts';

type Asked = Pick<ListQuery, 'tab' | 'focus'>;

export function focusOf({ columns }: PageView, { focus }: Asked): ColumnView | undefined {
  return focus ? (find(columns, { key: focus }) ?? find(columns, { name: focus })) : undefined;
}

export function tabOf(page: PageView, asked: Asked): string | undefined {
  const { tabs = [] } = page;
  return focusOf(page, asked)?.tab ?? (find(tabs, { name: asked.tab }) ?? tabs[0])?.name;
}

/** Shows only the active tab's columns, plus the focused column even if it was hidden. */
export function opened(page: PageView, asked: Asked): PageView {
  const [tab, focus] = [tabOf(page, asked), focusOf(page, asked)];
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
