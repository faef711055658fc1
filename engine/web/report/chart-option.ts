/** Builds the ECharts option from a report's view and rows, as pure functions. */
import type { EChartsCoreOption } from 'echarts/core';
import { find, map, uniq } from 'lodash-es';
import type { Values } from '../../schema/json.ts';
import { type Translate, createTranslator } from '../../schema/messages.ts';
import type { ColumnView, PageView, ReportView } from '../../schema/view/views.ts';
import { buildAxesOption } from './charts/axes.ts';
import type { ChartData } from './charts/chart-data.ts';
import { buildHeatmapOption } from './charts/heatmap.ts';
import { buildRingOption } from './charts/ring.ts';

export type ChartView = NonNullable<ReportView['chart']>;

const COLORS = [
  '#1458b8',
  '#e08a1e',
  '#c8372d',
  '#2f9e6e',
  '#7a5cc4',
  '#3aa6c9',
  '#c45c9a',
  '#9a8a2f',
  '#5b6573',
];
/** A taller chart would leave a small screen no room for the table. */
const HEIGHTS = { line: 19, margins: 64, most: 260 };

const isRing = ({ series }: ChartView): boolean => Object.values(series).includes('ring');

/** The rows that fit in the chart. A ring needs all of them, because its slices must add up to the total. */
export function visibleChartRows(chart: ChartView, rows: Values[]): Values[] {
  const { label, across, top } = chart;
  if (!top || isRing(chart)) return rows;
  if (!across) return rows.slice(0, top);
  const kept = uniq(map(rows, label)).slice(0, top);
  return rows.filter((row) => kept.includes(row[label]));
}

/** The height in pixels, or undefined for a chart that fits any height. */
export function chartHeight(chart: ChartView, rows: Values[]): number | undefined {
  const { label, across, horizontal } = chart;
  if (isRing(chart)) return HEIGHTS.most;
  if (!horizontal && !across) return undefined;
  const drawn = visibleChartRows(chart, rows);
  const lines = (across ? uniq(map(drawn, label)) : drawn).length;
  return Math.min(HEIGHTS.margins + HEIGHTS.line * lines, HEIGHTS.most);
}

function buildOptionByKind(data: ChartData, across: ColumnView | undefined): EChartsCoreOption {
  // If the user may not see the measure, there is no series and the chart is empty.
  const [first] = data.seriesColumns;
  if (first && across) return buildHeatmapOption(data, first, across);
  return first && isRing(data.chart) ? buildRingOption(data, first) : buildAxesOption(data);
}

export function buildChartOption(
  { columns, report }: Pick<PageView, 'columns' | 'report'>,
  chart: ChartView,
  rows: Values[],
  t: Translate = createTranslator(),
): EChartsCoreOption {
  const data = {
    chart,
    labelColumn: find(columns, { name: chart.label }) as ColumnView,
    seriesColumns: columns.filter(({ name }) => chart.series[name]),
    measures: report?.measures ?? {},
    rows: visibleChartRows(chart, rows),
    t,
  };
  const across = columns.find(({ name }) => name === chart.across);
  return { color: COLORS, animation: false, ...buildOptionByKind(data, across) };
}
