import { Tabs } from 'antd';
import { isEmpty } from 'lodash-es';
import { lazy, type ReactNode, useCallback, useEffect } from 'react';
import { Link, useSearchParams } from 'react-router-dom';
import type { PageView } from '../../schema/view/views.ts';
import { LazyBoundary } from '../LazyBoundary.tsx';
import { fromSearchParams } from '../list/list-query.ts';
import { ListPage } from '../list/ListPage.tsx';
import type { CellRenderer } from '../list/list-columns.tsx';
import type { ListState } from '../list/useList.ts';
import { CellValue } from '../values/Value.tsx';
import { ReportLinkGuard } from './ReportLinkGuard.tsx';
import { buildDrillSearch, type DrillOrigin, buildDrillPage, formatReportRowLabel } from './drill.ts';
import { DrillPage } from './DrillPage.tsx';
import { applyTabAndFocus, findActiveTab } from './tab-and-focus.ts';
import './tab-and-focus.css';
import './report.css';

const Chart = lazy(() => import('./Chart.tsx'));

/** Scrolls the table sideways to the column that a link is about, once it has rows. */
function ScrollToFocusedColumn(): null {
  useEffect(() => {
    const cell = document.querySelector<HTMLElement>('tbody .focus');
    const body = cell?.closest('.table-body');
    if (cell && body) body.scrollLeft = cell.offsetLeft - body.clientWidth / 2;
  }, []);
  return null;
}

function Report({ page }: { page: PageView }): ReactNode {
  const [address] = useSearchParams();
  const { report } = page;
  const renderCell = useCallback<CellRenderer>(
    (row, column) => {
      const value = <CellValue row={row} column={column} />;
      if (report?.measures[column.name]?.drill === undefined) return value;
      if (!row[column.name]) return <span className="zero">{value}</span>;
      const origin: DrillOrigin = { search: address.toString(), rowLabel: formatReportRowLabel(page, row) };
      return (
        <Link
          to={{ search: buildDrillSearch(fromSearchParams(page, address).filters, row, column.name) }}
          state={origin}
        >
          {value}
        </Link>
      );
    },
    [page, report, address],
  );
  const { tab, focus } = fromSearchParams(page, address);
  const transformPage = useCallback(
    (shown: PageView) => applyTabAndFocus(shown, { tab, focus }),
    [tab, focus],
  );

  const renderAbove = (list: ListState, shown: PageView): ReactNode => (
    <>
      {focus && list.rows.data && <ScrollToFocusedColumn key={focus} />}
      {page.tabs && (
        <Tabs
          className="report-tabs"
          activeKey={findActiveTab(page, list.query)}
          items={page.tabs.map(({ name, title }) => ({ key: name, label: title }))}
          onChange={(picked) => list.dispatch({ type: 'tab', tab: picked })}
        />
      )}
      {!list.rows.error && shown.report?.chart && !isEmpty(shown.report.chart.series) && (
        <section className="panel chart">
          <LazyBoundary>
            <Chart page={page} chart={shown.report.chart} list={list} />
          </LazyBoundary>
        </section>
      )}
    </>
  );
  return (
    <ListPage page={page} renderCell={renderCell} renderAbove={renderAbove} transformPage={transformPage} />
  );
}

export default function ReportPage({ page }: { page: PageView }): ReactNode {
  const [address] = useSearchParams();
  const measure = address.get('DrillColumn');
  if (measure && buildDrillPage(page, measure, undefined))
    return <DrillPage key={`${measure} ${address.get('DrillRow')}`} report={page} measure={measure} />;
  return (
    <ReportLinkGuard page={page}>
      <Report page={page} />
    </ReportLinkGuard>
  );
}
