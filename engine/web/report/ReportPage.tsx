import { lazy, type ReactNode, useCallback } from 'react';
import { Link, useSearchParams } from 'react-router-dom';
import type { PageView } from '../../schema/view/views.ts';
import { Deferred } from '../Deferred.tsx';
import { fromAddress } from '../list/list-query.ts';
import { ListPage } from '../list/ListPage.tsx';
import type { CellOf } from '../list/ListTable.tsx';
import type { List } from '../list/useList.ts';
import { CellValue } from '../values/Value.tsx';
import { drillAddress, type DrillOrigin, drillPageOf, rowLabelOf } from './drill.ts';
import { DrillPage } from './DrillPage.tsx';
import './report.css';

const Chart = lazy(() => import('./Chart.tsx'));

export default function ReportPage({ page }: { page: PageView }): ReactNode {
  const [address] = useSearchParams();
  const { report } = page;
  const cell = useCallback<CellOf>(
    (row, column) => {
      const value = <CellValue row={row} column={column} />;
      if (report?.measures[column.name]?.drill === undefined) return value;
      if (!row[column.name]) return <span className="zero">{value}</span>;
      const origin: DrillOrigin = { search: address.toString(), rowLabel: rowLabelOf(page, row) };
      return (
        <Link
          to={{ search: drillAddress(fromAddress(page, address).filters, row, column.name) }}
          state={origin}
        >
          {value}
        </Link>
      );
    },
    [page, report, address],
  );
  const measure = address.get('DrillColumn');
  if (measure && drillPageOf(page, measure, undefined))
    return <DrillPage key={`${measure} ${address.get('DrillRow')}`} report={page} measure={measure} />;
  const above = (list: List): ReactNode =>
    report?.chart && (
      <section className="panel chart">
        <Deferred>
          <Chart page={page} chart={report.chart} list={list} />
        </Deferred>
      </section>
    );
  return <ListPage page={page} cell={cell} above={above} />;
}
