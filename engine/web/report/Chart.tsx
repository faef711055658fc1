import { pick } from 'lodash-es';
import { type ReactNode, useEffect, useRef } from 'react';
import { MAX_PAGE_SIZE } from '../../schema/protocol.ts';
import { withParams } from '../../schema/url.ts';
import { listOmitted } from '../../schema/view/panel-url.ts';
import type { ListReply, PageView } from '../../schema/view/views.ts';
import { ErrorAlert } from '../ErrorAlert.tsx';
import { t } from '../language.ts';
import type { ListState } from '../list/useList.ts';
import { useGet } from '../useRequest.ts';
import ChartCanvas from './ChartCanvas.tsx';
import { type ChartView, visibleChartRows } from './chart-option.ts';

/** The chart shows the report's rows whichever page the table is on, so it loads them itself. */
export default function Chart({
  page,
  chart,
  list,
}: {
  page: PageView;
  chart: ChartView;
  list: ListState;
}): ReactNode {
  const { filters, sort, shouldLoad } = list.query;
  const Without = listOmitted(page, Object.keys(chart.series));
  const url = withParams(page.url, {
    ...filters,
    SortField: sort?.field,
    SortOrder: sort?.order,
    Without,
    CountPerPage: MAX_PAGE_SIZE,
  });
  const { data, error, reload } = useGet<ListReply>(shouldLoad ? url : undefined);

  // When reloading the table changes its summary, the chart is reloaded too.
  const summary = JSON.stringify(pick(list.rows.data?.summary, Object.keys(chart.series)));
  const drawn = useRef({ url, summary });
  useEffect(() => {
    if (list.rows.loading) return;
    if (drawn.current.url === url && drawn.current.summary !== '{}' && drawn.current.summary !== summary)
      reload();
    drawn.current = { url, summary };
  }, [url, summary, list.rows.loading, reload]);

  if (error) return <ErrorAlert error={error} retry={reload} />;
  if (!data) return null;
  const [count, total] = [visibleChartRows(chart, data.list).length, data.totalCount];
  return (
    <>
      <ChartCanvas page={page} chart={chart} rows={data.list} />
      {count < total && (
        <span className="muted">{t('图中只有 {count} 行，全部 {total} 行见下表', { count, total })}</span>
      )}
    </>
  );
}
