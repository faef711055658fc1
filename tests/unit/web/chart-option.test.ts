import { expect, test } from 'vitest';
import { chartOption } from '../../../engine/web/report/chart-option.ts';

const columns = [
  { name: 'day', title: 'Day', type: 'day' },
  { name: 'count', title: 'Count', type: 'integer' },
  { name: 'tons', title: 'Tons', type: 'decimal', unit: 't' },
];

test('a chart by day runs forward, shows a day without rows as zero, and gives each unit an axis', () => {
  const rows = [
    { day: '2026-03-01', count: 2, tons: 0.5 },
    { day: '2026-02-27', count: 1, tons: 0.25 },
  ];
  expect(
    chartOption({ columns }, { label: 'day', series: { count: 'bar', tons: 'line' } }, rows),
  ).toMatchObject({
    xAxis: { data: ['2026-02-27', '2026-02-28', '2026-03-01'] },
    series: [
      { type: 'bar', yAxisIndex: 0, data: [1, 0, 2] },
      { type: 'line', yAxisIndex: 1, data: [0.25, 0, 0.5] },
    ],
  });
});
