/** Bars and lines. Measures of one unit share an axis. */
import type { EChartsCoreOption } from 'echarts/core';
import { keyBy, max, min, range, size, uniq } from 'lodash-es';
import { exportedTitles } from '../../../schema/view/export-sheet.ts';
import type { Values } from '../../../schema/json.ts';
import type { Bucket } from '../../../schema/model.ts';
import { nextPeriod } from '../../../schema/periods.ts';
import type { ColumnView } from '../../../schema/view/views.ts';
import { type ChartData, formatFigure, formatCategory, TOOLTIP } from './chart-data.ts';

const HOURS = range(24).map((hour) => `${String(hour).padStart(2, '0')}:00`);

/** Lists every hour, or every period from the first to the last. */
function listPeriods(periods: string[], size: Bucket): string[] {
  if (size === 'hour') return HOURS;
  const [first, last = ''] = [min(periods), max(periods)];
  const all = [];
  for (let period = first; period && period <= last; period = nextPeriod(period, size)) all.push(period);
  return all;
}

/** The rows, with a blank one for each date that has none, so that it shows as a gap. */
function fillDateGaps({ chart: { label, bucket }, labelColumn, rows }: ChartData): Values[] {
  const byDate = keyBy(
    rows.filter((row) => row[label]),
    label,
  );
  const { type } = labelColumn;
  const unit = bucket ?? (type === 'day' || type === 'month' ? type : undefined);
  const calendar = unit && size(byDate) === rows.length && listPeriods(Object.keys(byDate), unit);
  return calendar ? calendar.map((date) => byDate[date] ?? { [label]: date }) : rows;
}

const unitOf = ({ unit, figure }: ColumnView): string => (figure === 'percent' ? '%' : (unit ?? ''));

export function buildAxesOption(chartData: ChartData): EChartsCoreOption {
  const { chart, labelColumn, seriesColumns, measures, t } = chartData;
  const { series, horizontal } = chart;
  const points = fillDateGaps(chartData);
  const units = uniq(seriesColumns.map(unitOf));
  const titles = exportedTitles(seriesColumns);
  const categoryAxis = {
    type: 'category',
    inverse: horizontal,
    data: points.map((row) => formatCategory(row, labelColumn, t)),
    axisLabel: { width: horizontal ? 220 : 110, overflow: 'truncate' },
  };
  const valueAxes = units.map((unit, index) => ({
    type: 'value',
    name: horizontal ? undefined : unit,
    minInterval: unit ? 0 : 1,
    splitLine: { show: index === 0 },
  }));
  // A period with no rows has a count or sum of zero, but no rate or average.
  const emptyValue = ({ name, figure }: ColumnView): 0 | null =>
    figure === 'percent' ||
    ['average', 'min', 'max', 'daysSince', 'formula'].includes(measures[name]?.kind ?? '')
      ? null
      : 0;
  return {
    grid: { left: 8, right: horizontal ? 56 : 8, top: 36, bottom: 4 },
    legend: { top: 0 },
    tooltip: { ...TOOLTIP, trigger: 'axis' },
    xAxis: horizontal ? valueAxes : categoryAxis,
    yAxis: horizontal ? categoryAxis : valueAxes,
    series: seriesColumns.map((column, index) => ({
      name: titles[index],
      type: series[column.name] === 'line' ? 'line' : 'bar',
      stack: series[column.name] === 'stacked' ? 'whole' : undefined,
      [horizontal ? 'xAxisIndex' : 'yAxisIndex']: units.indexOf(unitOf(column)),
      barMaxWidth: 28,
      label: {
        show: horizontal === true && series[column.name] === 'bar',
        position: 'right',
        formatter: ({ value }: { value: unknown }) => formatFigure(value, column),
      },
      tooltip: { valueFormatter: (value: unknown) => formatFigure(value, column) },
      data: points.map((row) => row[column.name] ?? emptyValue(column)),
    })),
  };
}
