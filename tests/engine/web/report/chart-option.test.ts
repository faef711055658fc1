import { expect, test } from 'vitest';
import { buildChartOption } from '../../../../engine/web/report/chart-option.ts';

const columns = [
  { name: 'day', title: 'Day', type: 'day' },
  { name: 'count', title: 'Count', type: 'integer' },
  { name: 'tons', title: 'Tons', type: 'decimal', unit: 't' },
  { name: 'rate', title: 'Rate', type: 'decimal', figure: 'percent' },
  { name: 'name', title: 'Name', type: 'code' },
  { name: 'year', title: 'Year', type: 'code' },
];

test('a chart by day runs forward, shows a day without rows as zero, and gives each unit an axis', () => {
  const rows = [
    { day: '2026-03-01', count: 2, tons: 0.5 },
    { day: '2026-02-27', count: 1, tons: 0.25 },
  ];
  expect(
    buildChartOption({ columns }, { label: 'day', series: { count: 'bar', tons: 'line' } }, rows),
  ).toMatchObject({
    xAxis: { data: ['2026-02-27', '2026-02-28', '2026-03-01'] },
    series: [
      { type: 'bar', yAxisIndex: 0, data: [1, 0, 2] },
      { type: 'line', yAxisIndex: 1, data: [0.25, 0, 0.5] },
    ],
  });
});

test('a year or an hour without rows counts zero, and has no rate or average', () => {
  const page = { columns, report: { measures: { tons: { kind: 'average' } } } };
  const series = { count: 'stacked', tons: 'line', rate: 'line' };
  const rows = ['2024', '2022'].map((year) => ({ year, count: 1, tons: 2, rate: 3 }));
  expect(buildChartOption(page, { label: 'year', bucket: 'year', series }, rows)).toMatchObject({
    xAxis: { data: ['2022', '2023', '2024'] },
    series: [
      { type: 'bar', stack: 'whole', data: [1, 0, 1] },
      { data: [2, null, 2] },
      { data: [3, null, 3] },
    ],
  });
  const byHour = buildChartOption(page, { label: 'name', bucket: 'hour', series }, [
    { name: '01:00', count: 5 },
  ]);
  expect(byHour.series[0].data).toEqual([0, 5, ...Array(22).fill(0)]);
});

test('a ranking has its first rows from the top down', () => {
  const rows = ['A', 'B', 'C'].map((name, index) => ({ name, rate: 90 - index }));
  const chart = { label: 'name', horizontal: true, top: 2, series: { rate: 'bar' } };
  expect(buildChartOption({ columns }, chart, rows)).toMatchObject({
    yAxis: { inverse: true, data: ['A', 'B'] },
    series: [{ xAxisIndex: 0, data: [90, 89] }],
  });
});

test('a ring keeps the whole: namesakes are one part, and so are the smallest', () => {
  const rows = [
    ['A', 1],
    ['B', 3],
    [null, 5],
    ['B', 3],
    ['C', 1],
    ['D', 0],
  ].map(([name, count]) => ({ name, count }));
  const [ring] = buildChartOption(
    { columns },
    { label: 'name', top: 2, series: { count: 'ring' } },
    rows,
  ).series;
  expect(ring.data.map(ring.label.formatter)).toEqual([
    'B (46.15%)',
    '未填写 (38.46%)',
    '其余 2 项 (15.38%)',
  ]);
});

test('a heat map has all cells of its first labels, and none where there is no figure', () => {
  const rows = [
    ['B', '2021', 50],
    ['A', '2020', 0],
    ['C', '2019', 9],
    ['B', '2020', null],
  ].map(([name, year, rate]) => ({ name, year, rate }));
  const chart = { label: 'name', across: 'year', top: 2, series: { rate: 'heat' } };
  expect(buildChartOption({ columns }, chart, rows)).toMatchObject({
    xAxis: { data: ['2020', '2021'] },
    yAxis: { data: ['B', 'A'] },
    visualMap: { max: 50 },
    series: [{ data: [{ value: [1, 0, 50] }, { value: [0, 1, 0] }] }],
  });
});

test('a chart of a measure that the reader may not see is empty', () => {
  expect(
    buildChartOption({ columns }, { label: 'name', series: { secret: 'ring' } }, [{ name: 'A' }]).series,
  ).toEqual([]);
});
