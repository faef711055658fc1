import type { EChartsCoreOption } from 'echarts/core';
import { find, keyBy, max, min, size, uniq } from 'lodash-es';
import { shiftDay, shiftMonth } from '../../schema/calendar.ts';
import { isDate, showValue } from '../../schema/field-types/index.ts';
import type { Values } from '../../schema/json.ts';
import type { ColumnView, PageView, ReportView } from '../../schema/view/views.ts';

export type ChartView = NonNullable<ReportView['chart']>;

const COLORS = ['#1458b8', '#e08a1e', '#c8372d', '#2f9e6e', '#7a5cc4', '#5b6573'];

/** Every day or month from the first to the last, so that one without rows shows as a gap. */
function calendarOf(dates: string[], { type }: ColumnView): string[] {
  const [first, last = ''] = [min(dates), max(dates)];
  const all = [];
  for (
    let date = first;
    date && date <= last;
    date = type === 'day' ? shiftDay(date, { days: 1 }) : shiftMonth(date, 1)
  )
    all.push(date);
  return all;
}

/** Measures of one unit share an axis. */
export function chartOption(
  { columns }: Pick<PageView, 'columns'>,
  { label, series }: ChartView,
  rows: Values[],
): EChartsCoreOption {
  const naming = find(columns, { name: label }) as ColumnView;
  const drawn = columns.filter(({ name }) => series[name]);
  const unitOf = ({ unit, figure }: ColumnView): string => (figure === 'percent' ? '%' : (unit ?? ''));
  const units = uniq(drawn.map(unitOf));
  const byDate = keyBy(
    rows.filter((row) => row[label]),
    label,
  );
  const isCalendar = isDate(naming) && size(byDate) === rows.length;
  const points = isCalendar
    ? calendarOf(Object.keys(byDate), naming).map((date) => byDate[date] ?? { [label]: date })
    : rows;
  return {
    color: COLORS,
    animation: false,

    grid: { left: 8, right: 8, top: 36, bottom: 4 },
    legend: { top: 0 },
    // Drawn on the canvas, so that a name is never read as HTML.
    tooltip: { trigger: 'axis', renderMode: 'richText', confine: true },
    xAxis: {
      type: 'category',
      data: points.map((row) => showValue(row[label], naming)),
      axisLabel: { width: 110, overflow: 'truncate' },
    },
    yAxis: units.map((unit, index) => ({
      type: 'value',
      name: unit,
      minInterval: unit ? 0 : 1,
      splitLine: { show: index === 0 },
    })),
    series: drawn.map((column) => ({
      name: column.title,
      type: series[column.name],
      yAxisIndex: units.indexOf(unitOf(column)),
      barMaxWidth: 28,
      data: points.map((row) => row[column.name] ?? (column.figure === 'percent' ? null : 0)),
    })),
  };
}
