/** A heat map of one measure by two groups: the label on the y axis, and `across` on the x axis. */
import type { EChartsCoreOption } from 'echarts/core';
import { intersection, max, union, uniq } from 'lodash-es';
import type { ColumnView } from '../../../schema/view/views.ts';
import { type Drawing, figureText, nameIn, TOOLTIP } from './drawing.ts';

const SHADES = ['#eef4fc', '#8fb6ea', '#1458b8'];
/** Beyond this many, a cell has no room for its figure. */
const MOST_LABELLED = 26;

interface Cell {
  name: string;
  value: [across: number, down: number, figure: number];
}

export function heatOption(
  { naming, rows, t }: Drawing,
  column: ColumnView,
  across: ColumnView,
): EChartsCoreOption {
  const down = uniq(rows.map((row) => nameIn(row, naming, t)));
  const seen = rows.map((row) => nameIn(row, across, t)).sort();
  // When both axes have the same labels, using the same order puts the matching pairs on the diagonal.
  const along = union(intersection(down, seen), seen);
  const cells = rows.flatMap((row): Cell | [] => {
    const [x, y, figure] = [nameIn(row, across, t), nameIn(row, naming, t), row[column.name]];
    if (typeof figure !== 'number') return [];
    return { name: `${y} · ${x}`, value: [along.indexOf(x), down.indexOf(y), figure] };
  });
  const axisLine = { show: false };
  const textOf = ({ value }: Cell): string => figureText(value[2], column);
  return {
    grid: { left: 8, right: 8, top: 36, bottom: 4 },
    tooltip: { ...TOOLTIP, formatter: (cell: Cell) => `${cell.name}\n${column.title} ${textOf(cell)}` },
    xAxis: {
      type: 'category',
      name: across.title,
      nameLocation: 'middle',
      nameGap: 26,
      axisLine,
      data: along,
    },
    yAxis: {
      type: 'category',
      name: naming.title,
      nameLocation: 'start',
      inverse: true,
      axisLine,
      data: down,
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
        label: { show: along.length <= MOST_LABELLED, fontSize: 11, formatter: textOf },
        itemStyle: { borderColor: '#fff', borderWidth: 1 },
        data: cells,
      },
    ],
  };
}
