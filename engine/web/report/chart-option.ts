/** Builds the ECharts option from a report's view and rows, as pure functions. */
import type { EChartsCoreOption } from 'echarts/core';
import { find, map, uniq } from 'lodash-es';
import type { Values } from '../../schema/json.ts';
import { type Translate, translator } from '../../schema/phrase.ts';
import type { ColumnView, PageView, ReportView } from '../../schema/view/views.ts';
import { axesOption } from './charts/axes.ts';
import type { Drawing } from './charts/drawing.ts';
import { heatOption } from './charts/heat.ts';
import { ringOption } from './charts/ring.ts';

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
export function rowsDrawn(chart: ChartView, rows: Values[]): Values[] {
  const { label, across, top } = chart;
  if (!top || isRing(chart)) return rows;
  if (!across) return rows.slice(0, top);
  const kept = uniq(map(rows, label)).slice(0, top);
  return rows.filter((row) => kept.includes(row[label]));
}

/** The height in pixels, or undefined for a chart that fits any height. */
export function heightFor(chart: ChartView, rows: Values[]): number | undefined {
  const { label, across, horizontal } = chart;
  if (isRing(chart)) return HEIGHTS.most;
  if (!horizontal && !across) return undefined;
  const drawn = rowsDrawn(chart, rows);
  const lines = (across ? uniq(map(drawn, label)) : drawn).length;
  return Math.min(HEIGHTS.margins + HEIGHTS.line * lines, HEIGHTS.most);
}

function optionOf(drawing: Drawing, across: ColumnView | undefined): EChartsCoreOption {
  // If the user may not see the measure, there is no series and the chart is empty.
  const [first] = drawing.figures;
  if (first && across) return heatOption(drawing, first, across);
  return first && isRing(drawing.chart) ? ringOption(drawing, first) : axesOption(drawing);
}

export function chartOption(
  { columns, report }: Pick<PageView, 'columns' | 'report'>,
  chart: ChartView,
  rows: Values[],
  t: Translate = translator(),
): EChartsCoreOption {
  const drawing = {
    chart,
    naming: find(columns, { name: chart.label }) as ColumnView,
    figures: columns.filter(({ name }) => chart.series[name]),
    measures: report?.measures ?? {},
    rows: rowsDrawn(chart, rows),
    t,
  };
  const across = columns.find(({ name }) => name === chart.across);
  return { color: COLORS, animation: false, ...optionOf(drawing, across) };
}
