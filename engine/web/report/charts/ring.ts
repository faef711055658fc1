/** The parts of a whole, largest first. */
import type { EChartsCoreOption } from 'echarts/core';
import { groupBy, map, orderBy, round, sumBy } from 'lodash-es';
import type { ColumnView } from '../../../schema/view/views.ts';
import { type ChartData, formatFigure, formatCategory, TOOLTIP } from './chart-data.ts';

/** More parts than this cannot be told apart. */
const MAX_SLICES = 8;

export function buildRingOption(
  { chart, labelColumn, rows, t }: ChartData,
  column: ColumnView,
): EChartsCoreOption {
  const { top = MAX_SLICES } = chart;
  const named = map(
    groupBy(rows, (row) => formatCategory(row, labelColumn, t)),
    (sameNameRows, name) => ({ name, value: sumBy(sameNameRows, (row) => Number(row[column.name])) }),
  );
  const slices = orderBy(
    named.filter(({ value }) => value > 0),
    'value',
    'desc',
  );
  const rest = slices.splice(top);
  if (rest.length > 0)
    slices.push({ name: t('其余 {count} 项', { count: rest.length }), value: sumBy(rest, 'value') });
  const total = sumBy(slices, 'value');
  return {
    tooltip: { ...TOOLTIP, valueFormatter: (value: unknown) => formatFigure(value, column) },
    series: [
      {
        name: column.title,
        type: 'pie',
        radius: ['42%', '70%'],
        padAngle: 1,
        label: {
          // The library's own percentages are adjusted to add up, and would differ from the table's.
          formatter: ({ name, value }: { name: string; value: number }) =>
            `${name} (${round((100 * value) / total, 2)}%)`,
        },
        data: slices,
      },
    ],
  };
}
