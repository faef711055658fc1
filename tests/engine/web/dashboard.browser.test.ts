import { expect, test } from 'vitest';
import { arrives, button, column, exported, query, rows, sees, useBrowser } from '../../support/browser.ts';
import { useCity } from '../../support/city.ts';
import { day } from '../../support/workflows.ts';
import { filled, fromNow, useScales } from '../../support/filling-records.ts';

const city = useCity({
  schemas: {
    'regions/110105/region.json': { temstyle: 'wuhan' },
    'regions/110105/dashboards/wuhan.json': { panels: { waiting: { waiting: true, after: 'DangerCheck' } } },
  },
});
const browser = useBrowser(city);
const scales = useScales(city);
const [USAGE, ENTERPRISE] = ['/DataAnalysis/UsageSummary', '/DataAnalysis/Enterprise'];
const panel = (page, name) => page.getByRole('region', { name, exact: true });
const focused = (page, part) => page.locator(`main ${part} .focus`);

test('from a card of the default dashboard, the same number leads down to the rows', async () => {
  // The demo's fillings end yesterday, which may be last year.
  await scales.fillings(filled(await scales.register(), fromNow(0)));
  const page = await browser.open('city', '/');
  const first = `${day().slice(0, 4)}-01-01`;
  const { summary } = await city.get('city', `/api/data${USAGE}`, { DateStart: first, DateEnd: day() });
  const card = panel(page, '本年充装与检验').getByRole('link', { name: '异常充装' });
  await expect
    .poll(() => card.locator('strong').textContent())
    .toBe(summary.filledAbnormal.toLocaleString('en'));
  await panel(page, '充装趋势').locator('canvas').waitFor();
  await card.click();
  await arrives(page, USAGE);
  await expect.poll(() => focused(page, 'tfoot').textContent()).toBe(String(summary.filledAbnormal));
  await focused(page, 'tfoot').getByRole('link').click();
  await sees(page, `共 ${summary.filledAbnormal} 条`);

  await page.goto(`${city.origin}/Dashboard`);
  const [{ id, title, count }] = await city.get('city', '/api/waiting');
  await panel(page, '待我办理')
    .getByRole('link', { name: `${title} ${count}` })
    .first()
    .click();
  await arrives(page, `/${id}`);
  await sees(page, `共 ${count} 条`);
});

test("a region's style picks its dashboard, which its own file patches", async () => {
  const page = await browser.open('district', '/Dashboard');
  await panel(page, '气瓶健康').locator('canvas').waitFor();
  expect(await page.getByRole('region').evaluateAll((all) => all.map(({ ariaLabel }) => ariaLabel))).toEqual([
    '行业概况',
    '气瓶概况',
    '气瓶健康',
    '充装态势',
    '预警分析',
    '阳光充装',
    '隐患排查',
    '待我办理',
  ]);
  const { summary } = await city.get('district', '/api/samr/DashboardWuhan/CylinderOverview');
  await sees(panel(page, '气瓶概况'), String(summary.registered));
  await button(page, '大屏驾驶舱').click();
  await arrives(page, '/DashboardBig');
});

test('a link opens its report on the column, the tab, the region, the category and the dates', async () => {
  const page = await browser.open(
    'city',
    `${USAGE}?summaryColKey=3-3&DivisionCode=110105&Category=1&dateRange=2020-01-01,${day()}`,
  );
  const { summary } = await city.get('city', `/api/data${USAGE}`, {
    DivisionCode: '110105',
    Category: 1,
    DateStart: '2020-01-01',
    DateEnd: day(),
  });
  await expect.poll(() => focused(page, 'tbody').allTextContents()).toEqual([String(summary.condemned)]);
  expect(await focused(page, 'thead').textContent()).toBe('判废');
  await expect.poll(async () => (await focused(page, 'thead').boundingBox()).x).toBeLessThan(1380);
  await button(page, '查询').click();
  await expect.poll(() => page.calls.at(-1)).toContain('DateStart=2020-01-01');

  await page.goto(`${city.origin}${ENTERPRISE}?summaryColKey=2&tabName=Inspection&StationType=1`);
  await rows(page).first().waitFor();
  expect(await page.getByRole('tab', { selected: true }).textContent()).toBe('检验机构');
  expect((await exported(page)).cells[0]).toEqual(['地区', '检验机构', '已到期', '未填写', '已停用']);
  await page.getByRole('tab', { name: '充装单位' }).click();
  await sees(page, '充装许可证');
  expect(query(page)).toEqual({ StationType: '1', tabName: 'fillStation' });
});

test('a link to an unknown column or division opens the report unfiltered, with a notice', async () => {
  const page = await browser.open('city', '/Main');
  for (const [search, unknown] of [
    ['summaryColKey=9-9&DivisionCode=110105', '9-9'],
    ['summaryColKey=1-1&DivisionCode=999999', '999999'],
    ['DivisionCode=abc', 'abc'],
  ]) {
    await page.goto(`${city.origin}${USAGE}?${search}`);
    await sees(page, `链接中的“${unknown}”`);
    await expect.poll(async () => (await column(page, '地区')).length).toBe(16);
    expect(query(page)).toEqual({});
  }
});
