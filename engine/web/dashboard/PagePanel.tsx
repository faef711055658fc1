import { lazy, type ReactNode } from 'react';
import { Link } from 'react-router-dom';
import { isNumber, displayValue } from '../../schema/field-types/index.ts';
import type { Values } from '../../schema/json.ts';
import { FOCUS } from '../../schema/protocol.ts';
import { withParams } from '../../schema/url.ts';
import { type PanelSource, panelUrl } from '../../schema/view/panel-url.ts';
import { exportedTitles } from '../../schema/view/export-sheet.ts';
import { spreadCells, spreadColumns } from '../../schema/view/pivot-table.ts';
import type { ColumnView, ListReply } from '../../schema/view/views.ts';
import { LazyBoundary } from '../LazyBoundary.tsx';
import { ErrorAlert } from '../ErrorAlert.tsx';
import { t } from '../language.ts';
import { useGet } from '../useRequest.ts';
import { Value } from '../values/Value.tsx';

const Canvas = lazy(() => import('../report/ChartCanvas.tsx'));

function FigureCard({
  column,
  summary,
  address,
}: {
  column: ColumnView;
  summary?: Values;
  address: string;
}): ReactNode {
  const value = displayValue(summary?.[column.name], column);
  return (
    <Link className="figure" to={withParams(address, { [FOCUS]: column.key ?? column.name })}>
      <span>{column.title}</span>
      <strong>{value === '' ? '–' : value.toLocaleString('en')}</strong>
    </Link>
  );
}

function PanelTable({ source, reply }: { source: PanelSource; reply?: ListReply }): ReactNode {
  // The panel names its columns, so those that the page hides are shown too.
  const named = source.columns.map((column) => ({ ...column, display: true }));
  const { columns } = spreadColumns({ columns: named, report: source.page.report }, reply?.pivot);
  const titles = exportedTitles(columns);
  const rows = reply?.list.slice(0, source.rows).map(spreadCells) ?? [];
  const classOf = (column: ColumnView): string | undefined => (isNumber(column) ? 'number' : undefined);
  return (
    <div className={source.isSpread ? 'panel-table spread' : 'panel-table'}>
      <table>
        <thead>
          <tr>
            {columns.map((column, index) => (
              <th key={column.name} className={classOf(column)}>
                {titles[index]}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>
              {columns.map((column) => (
                <td key={column.name} className={classOf(column)}>
                  <Value value={row[column.name]} kind={column} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function PagePanel({
  title,
  source,
  refresh,
}: {
  title: string;
  source: PanelSource;
  refresh?: number;
}): ReactNode {
  const { page, params, cards, hasChart, columns } = source;
  const { data, error, reload } = useGet<ListReply>(panelUrl(source), { pollSeconds: refresh });
  const address = withParams(`/${page.id}`, params);
  const chart = hasChart && page.report?.chart;
  return (
    <>
      <h2 aria-busy={!data && !error}>
        {title}
        <Link to={address} aria-label={t('打开{title}', { title: page.title })}>
          {t('详情')}
        </Link>
      </h2>
      <ErrorAlert error={error} retry={reload} />
      {cards.length > 0 && (
        <div className="figures">
          {cards.map((column) => (
            <FigureCard key={column.name} column={column} summary={data?.summary} address={address} />
          ))}
        </div>
      )}
      {data?.totalCount === 0 && (chart || columns.length > 0) ? (
        <p className="muted">{t('暂无数据')}</p>
      ) : (
        <>
          {chart && (
            <div className="chart-area">
              <LazyBoundary>{data && <Canvas page={page} chart={chart} rows={data.list} />}</LazyBoundary>
            </div>
          )}
          {columns.length > 0 && <PanelTable source={source} reply={data} />}
        </>
      )}
    </>
  );
}
