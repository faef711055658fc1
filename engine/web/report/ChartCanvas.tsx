import { BarChart, HeatmapChart, LineChart, PieChart } from 'echarts/charts';
import {
  GridComponent,
  LegendComponent,
  TooltipComponent,
  VisualMapContinuousComponent,
} from 'echarts/components';
import { init, use as register } from 'echarts/core';
import { CanvasRenderer } from 'echarts/renderers';
import { type ReactNode, useEffect, useRef } from 'react';
import type { Values } from '../../schema/json.ts';
import type { PageView } from '../../schema/view/views.ts';
import { t } from '../language.ts';
import { buildChartOption, type ChartView, chartHeight } from './chart-option.ts';

register([BarChart, HeatmapChart, LineChart, PieChart]);
register([GridComponent, LegendComponent, TooltipComponent, VisualMapContinuousComponent, CanvasRenderer]);

export default function ChartCanvas({
  page,
  chart,
  rows,
}: {
  page: PageView;
  chart: ChartView;
  rows: Values[];
}): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!container.current) return undefined;
    const canvas = init(container.current);
    canvas.setOption(buildChartOption(page, chart, rows, t));
    const resizeObserver = new ResizeObserver(() => canvas.resize());
    resizeObserver.observe(container.current);
    return () => {
      resizeObserver.disconnect();
      canvas.dispose();
    };
  }, [page, chart, rows]);
  return (
    <div
      ref={container}
      className="canvas"
      role="img"
      style={{ minHeight: chartHeight(chart, rows) }}
      aria-label={t('{title}的图表', { title: page.title })}
    />
  );
}
