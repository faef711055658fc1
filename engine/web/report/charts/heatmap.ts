/** A heat map of one measure by two groups: the label on the y axis, and `across` on the x axis. */
import type { EChartsCoreOption } from 'echarts/core';
import { intersection, max, union, uniq } from 'lodash-es';
import type { ColumnView } from '../../../schema/view/views.ts';
import { type ChartData, formatFigure, formatCategory, isFigure, TOOLTIP } from './chart-data.ts';

const SHADES = ['#eef4fc', '#8fb6ea', '#1458b8'];
/** Beyond this many, a cell has no room for its figure. */
const MAX_LABELLED_COLUMNS = 26;

interface Cell {
  name: string;
  value: [across: number, down: number, figure: number];
}

export function buildHeatmapOption(
  { labelColumn, rows, t }: ChartData,
  column: ColumnView,
  across: ColumnView,
): EChartsCoreOption {
  const yLabels = uniq(rows.map((row) => formatCategory(row, labelColumn, t)));
  const seen = rows.map((row) => formatCategory(row, across, t)).sort();
  // When both axes have the same labels, using the same order puts the matching pairs on the diagonal.
  const xLabels = union(intersection(yLabels, seen), seen);
  const cells = rows.flatMap((row): Cell | [] => {
    const [x, y, figure] = [
      formatCategory(row, across, t),
      formatCategory(row, labelColumn, t),
      row[column.name],
    ];
    if (!isFigure(figure)) return [];
    return { name: `${y} · ${x}`, value: [xLabels.indexOf(x), yLabels.indexOf(y), Number(figure)] };
  });
  const axisLine = { show: false };
  const textOf = ({ value }: Cell): string => formatFigure(value[2], column);
  return {
    grid: { left: 8, right: 8, top: 36, bottom: 4 },
    tooltip: { ...TOOLTIP, formatter: (cell: Cell) => `${cell.name}\n${column.title} ${textOf(cell)}` },
    xAxis: {
      type: 'category',
      name: across.title,
      nameLocation: 'middle',
      nameGap: 26,
      axisLine,
      data: xLabels,
    },
    yAxis: {
      type: 'category',
      name: labelColumn.title,
      nameLocation: 'start',
      inverse: true,
      axisLine,
      data: yLabels,
      axisLabel: { width: 220, overflow: 'truncate', interval: 0 },
    },
    visualMap: {
      min: 0,
      max: max(cells.map(({ value }) => value[2])) || 1,
      text: ['', column.title],
      orient: 'horizontal',
      left: 'center',
      top: 0,
      itemWidth: 12,
      inRange: { color: SHADES },
    },
    series: [
      {
        type: 'heatmap',
        label: { show: xLabels.length <= MAX_LABELLED_COLUMNS, fontSize: 11, formatter: textOf },
        itemStyle: { borderColor: '#fff', borderWidth: 1 },
        data: cells,
      },
    ],
  };
}
