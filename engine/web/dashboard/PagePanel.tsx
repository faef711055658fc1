import { difference, map } from 'lodash-es';
import { lazy, type ReactNode } from 'react';
import { Link } from 'react-router-dom';
import { isNumber, displayValue } from '../../schema/field-types/index.ts';
import type { Row, Values } from '../../schema/json.ts';
import { FOCUS, MAX_PAGE_SIZE } from '../../schema/protocol.ts';
import { withParams } from '../../schema/url.ts';
import type { PanelView } from '../../schema/view/dashboard-view.ts';
import type { ColumnView, ListReply } from '../../schema/view/views.ts';
import { LazyBoundary } from '../LazyBoundary.tsx';
import { ErrorAlert } from '../ErrorAlert.tsx';
import { t } from '../language.ts';
import { useGet } from '../useRequest.ts';
import { Value } from '../values/Value.tsx';

const Canvas = lazy(() => import('../report/ChartCanvas.tsx'));

type PanelSource = NonNullable<PanelView['source']>;

/** One call loads the cards, the chart and the rows. It skips the measures that none of them shows. */
function buildPanelUrl({ page, params, cards, hasChart, columns, rows }: PanelSource): string {
  const { measures = {}, chart } = page.report ?? {};
  const shown = [...map([...cards, ...columns], 'name'), ...Object.keys((hasChart && chart?.series) || {})];
  const Without = difference(Object.keys(measures), shown).join(',');
  return withParams(page.url, { ...params, Without, CountPerPage: hasChart ? MAX_PAGE_SIZE : rows });
}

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

function PanelTable({ columns, rows }: { columns: ColumnView[]; rows: Row[] }): ReactNode {
  const classOf = (column: ColumnView): string | undefined => (isNumber(column) ? 'number' : undefined);
  return (
    <table>
      <thead>
        <tr>
          {columns.map((column) => (
            <th key={column.name} className={classOf(column)}>
              {column.title}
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
  const { page, params, cards, hasChart, columns, rows } = source;
  const { data, error, reload } = useGet<ListReply>(buildPanelUrl(source), { pollSeconds: refresh });
  const address = withParams(`/${page.id}`, params);
  const chart = hasChart && page.report?.chart;
  return (
    <>
      <h2>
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
          {columns.length > 0 && <PanelTable columns={columns} rows={data?.list.slice(0, rows) ?? []} />}
        </>
      )}
    </>
  );
}
