import { Tabs } from 'antd';
import { isEmpty } from 'lodash-es';
import { lazy, type ReactNode, useCallback, useEffect } from 'react';
import { Link, useSearchParams } from 'react-router-dom';
import { DRILL_PARAMS } from '../../schema/protocol.ts';
import { isCount } from '../../schema/report.ts';
import type { PageView } from '../../schema/view/views.ts';
import { LazyBoundary } from '../LazyBoundary.tsx';
import { fromSearchParams } from '../list/list-query.ts';
import { ListPage } from '../list/ListPage.tsx';
import type { CellRenderer } from '../list/list-columns.tsx';
import type { ListState } from '../list/useList.ts';
import { CellValue } from '../values/Value.tsx';
import { ReportLinkGuard } from './ReportLinkGuard.tsx';
import { buildDrillSearch, type DrillOrigin, buildDrillPage, formatGroupLabel } from './drill.ts';
import { DrillPage } from './DrillPage.tsx';
import { PivotTable } from './PivotTable.tsx';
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
      const measure = report?.measures[column.pivot?.measure ?? column.name];
      if (measure?.drill === undefined) return value;
      const figure = row[column.name] ?? null;
      const className = Number(figure) === 0 ? 'zero' : undefined;
      // A sum or a rate of zero may have rows behind it, but a count of zero has none.
      if (figure === null || (figure === 0 && isCount(measure)))
        return <span className={className}>{value}</span>;
      const origin: DrillOrigin = {
        search: address.toString(),
        rowLabel: formatGroupLabel(page, row, column),
      };
      return (
        <Link
          to={{ search: buildDrillSearch(fromSearchParams(page, address).filters, row, column) }}
          className={className}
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
    <ListPage
      page={page}
      renderCell={renderCell}
      renderAbove={renderAbove}
      transformPage={transformPage}
      Table={report?.pivot && PivotTable}
    />
  );
}

export default function ReportPage({ page }: { page: PageView }): ReactNode {
  const [address] = useSearchParams();
  const measure = address.get('DrillColumn');
  if (measure && buildDrillPage(page, measure, undefined))
    return (
      <DrillPage key={DRILL_PARAMS.map((name) => address.get(name)).join()} report={page} measure={measure} />
    );
  return (
    <ReportLinkGuard page={page}>
      <Report page={page} />
    </ReportLinkGuard>
  );
}
