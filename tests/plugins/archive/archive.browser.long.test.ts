import { parseInt } from 'lodash-es';
import { describe, expect, test } from 'vitest';
import {
  button,
  choose,
  column,
  dialog,
  downloaded,
  GAS,
  input,
  query,
  rows,
  sees,
  select,
  useBrowser,
} from '../../support/browser.ts';
import { useCity } from '../../support/city.ts';

const city = useCity({
  schemas: {
    'regions/110108/templates/cylinder-query.json': {
      filters: {
        StationId: { hidden: true },
        StationIds: { hidden: false, own: null },
        RegulatorId: { hidden: true },
        RegulatorIds: { hidden: false },
      },
    },
    'regions/110108/entities/station.json': { scope: { station: 'all' } },
    'regions/110108/entities/regulator.json': { scope: { station: 'all' } },
  },
});
const { open } = useBrowser(city);
const options = (page) =>
  page.locator('.ant-select-dropdown:visible .ant-select-item-option').allTextContents();

async function advanced(login, path = GAS) {
  const page = await open(login, path);
  await button(page, '高级查询').click();
  await input(dialog(page), '出厂编号').waitFor();
  return [page, dialog(page)];
}

async function pickRegulator(page, scope, name) {
  await select(scope, '监管单位').click();
  await page.getByRole('menuitemcheckbox', { name: /北京市/ }).hover();
  await page.getByRole('menuitemcheckbox', { name }).click();
}

describe('the advanced query', () => {
  test('narrows the station picker by regulator and type, and clears it when they change', async () => {
    const [page, form] = await advanced('city');
    await expect
      .poll(async () => [
        await select(form, '监管单位').textContent(),
        await select(form, '站点类型').textContent(),
        (await form.boundingBox()).width,
      ])
      .toEqual(['北京市市场监督管理局', '燃气', 900]);
    await pickRegulator(page, form, '海淀区');
    await select(form, '产权单位').click();
    const [{ name }] = await city.sql('select name from station where id = 2');
    await expect.poll(() => options(page)).toEqual([name]);
    await page.keyboard.press('Enter');
    await expect.poll(() => input(form, '站点类型').isDisabled()).toBe(true);
    await pickRegulator(page, form, '朝阳区');
    await expect
      .poll(async () => [
        await select(form, '产权单位').textContent(),
        await input(form, '站点类型').isDisabled(),
      ])
      .toEqual(['', false]);
  });

  test('sends its ranges under their own names, and shows them as tags that can be removed', async () => {
    const [page, form] = await advanced('district');
    await input(form, '容积(L)（起）').fill('100');
    await input(form, '制造年月（止）').fill('2024-12');
    await input(form, '出厂编号').click();
    await button(form, '查询').click();
    await expect
      .poll(() => query(page))
      .toEqual({ StationType: '1', MakeDateEnd: '2024-12', VolumeBottom: '100' });
    await expect.poll(async () => new Set(await column(page, '容积(L)'))).toEqual(new Set(['118']));
    await page.locator('.filter-tags .ant-tag', { hasText: '容积(L)：100 ~ …' }).getByLabel('关闭').click();
    await expect.poll(() => query(page)).toEqual({ StationType: '1', MakeDateEnd: '2024-12' });
  });

  test('suggests specs for fuel gas, and takes a typed model for industrial gas', async () => {
    const [page, form] = await advanced('city');
    await input(form, '气瓶规格').fill('ysp11');
    await expect.poll(() => options(page)).toEqual(['YSP118']);
    await page.keyboard.press('Tab');
    await choose(page, form, '站点类型', '工业');
    expect(await input(form, '气瓶型号').getAttribute('role')).toBeNull();
  });

  test('locks a station to itself, with the remark and without the regulator', async () => {
    const fields = async (login) => {
      const [, form] = await advanced(login);
      return [
        await input(form, '产权单位').isDisabled(),
        await input(form, '备注').count(),
        await input(form, '监管单位').count(),
      ];
    };
    expect([await fields('station'), await fields('inspector'), await fields('city')]).toEqual([
      [true, 1, 0],
      [false, 0, 0],
      [false, 0, 1],
    ]);
  });

  test('takes several regulators and stations where a region says so', async () => {
    const page = await open('station2', GAS);
    await pickRegulator(page, page, '海淀区');
    await page.getByRole('menuitemcheckbox', { name: '朝阳区' }).click();
    await page.keyboard.press('Escape');
    await select(page, '产权单位').click();
    await expect.poll(() => options(page)).toHaveLength(2);
    for (const option of await page.locator('.ant-select-dropdown:visible .ant-select-item-option').all())
      await option.click();
    await button(page, '查询').click();
    await expect
      .poll(() => new URL(page.url()).search)
      .toMatch(/^\?RegulatorIds=\d&RegulatorIds=\d&StationIds=1&StationIds=2$/);
  });
});

describe('the public query', () => {
  test('asks for a condition in the bar, but not in the advanced form', async () => {
    const [page, form] = await advanced(null, '/PublicSearch');
    await form.locator('.ant-modal-close').click();
    expect(await page.locator('.filter-bar label').allTextContents()).toEqual([
      '出厂编号',
      '气瓶条码',
      '自编号',
      '厂家条码',
    ]);
    await button(page, '查询').click();
    await sees(page, '请至少输入一个查询条件');
    expect(page.calls.filter((url) => url.includes('PublicQueryList'))).toEqual([]);
    await button(page, '高级查询').click();
    await button(form, '查询').click();
    await expect.poll(() => rows(page).count()).toBe(20);
    expect(await page.locator('.legend').allTextContents()).toEqual(['超期未检', '超期未报废', '已报废']);
    await page.locator('.ant-pagination-options-size-changer').click();
    await expect
      .poll(async () => (await options(page)).map((text) => parseInt(text)))
      .toEqual([10, 20, 30, 50]);
  });

  test('finds an industrial cylinder from the bar or by its category, whatever the advanced form starts with', async () => {
    const [{ barcode }] = await city.sql(
      'select barcode from cylinder where category = 2 and cylinder_status = 0 limit 1',
    );
    const [page, form] = await advanced(null, `/PublicSearch?Barcode=${barcode}`);
    await choose(page, form, '使用类别', '工业气瓶');
    await button(form, '查询').click();
    await expect.poll(() => query(page)).toEqual({ Barcode: barcode, CylinderCategory: '2' });
    await button(page, '查询').click();
    await expect
      .poll(async () => [query(page), await column(page, '气瓶条码')])
      .toEqual([{ Barcode: barcode }, [barcode]]);
  });

  test("shows a signed-in station another's cylinder, and its publicity link opens its phone page in a new tab", async () => {
    const [{ barcode }] = await city.sql(
      'select barcode from cylinder where station_id = 1 and cylinder_status = 0 limit 1',
    );
    const page = await open('station2', `/PublicSearch?Barcode=${barcode}`);
    const [tab] = await Promise.all([
      page.context().waitForEvent('page'),
      page.getByRole('link', { name: '气瓶信息公示' }).click(),
    ]);
    await sees(tab, barcode);
    expect(new URL(tab.url()).pathname).toMatch(new RegExp(`^/q/.*${barcode}$`));
  });
});

test('the detail has its tabs, and its viewer zooms, turns, drags and downloads', async () => {
  const [{ barcode }] = await city.sql(`
    select barcode from cylinder where category = 1 and id in (select cylinder_id from filling where delivery_user is not null)
    and id in (select cylinder_id from inspection group by 1 having count(*) = 2) limit 1`);
  const page = await open('city', `${GAS}?Barcode=${barcode}`);
  await button(rows(page), '查看').click();
  await sees(dialog(page), `气瓶档案详情 ${barcode}`);
  const tab = async (name) => {
    await page.getByRole('tab', { name }).click();
    return page.getByRole('tabpanel', { name });
  };
  expect(await page.getByRole('tab').allTextContents()).toEqual([
    '基本信息',
    '审核信息',
    '全部经历',
    '充装明细',
    '检验信息',
    '档案图片',
    '其他图片',
  ]);
  expect(
    await (
      await tab('审核信息')
    )
      .getByRole('checkbox')
      .evaluateAll((boxes) => boxes.map((box) => box.checked)),
  ).toEqual([true, true, false, true]);
  await sees(await tab('充装明细'), '示例街道样板****');
  const inspections = await tab('检验信息');
  await sees(inspections, '安全评估');
  await inspections.getByTitle('2', { exact: true }).click();
  await sees(inspections, '定期检验');

  const viewer = await tab('档案图片');
  const image = viewer.locator('.viewport img');
  const transform = () => image.evaluate(({ style }) => style.transform);
  await expect.poll(() => image.evaluate(({ naturalWidth }) => naturalWidth)).toBe(800);
  for (let step = 0; step < 8; step++) await button(viewer, '放大').click();
  await button(viewer, '向右旋转').click();
  await viewer.locator('.viewport').dragTo(viewer.locator('.viewport'), {
    sourcePosition: { x: 100, y: 100 },
    targetPosition: { x: 140, y: 130 },
  });
  expect([await transform(), await button(viewer, '放大').isDisabled()]).toEqual([
    'translate(40px, 30px) scale(3) rotate(90deg)',
    true,
  ]);
  await button(viewer, '下一张').click();
  for (let step = 0; step < 2; step++) await button(viewer, '缩小').click();
  expect([await transform(), await button(viewer, '缩小').isDisabled()]).toEqual([
    'translate(0px, 0px) scale(0.5) rotate(0deg)',
    true,
  ]);
  expect((await downloaded(page, () => viewer.getByRole('link', { name: '下载' }).click())).name).toBe(
    '钢印标志.png',
  );
  await sees(await tab('其他图片'), '瓶阀 1 / 1');
  await button(page, '全屏').click();
  await expect.poll(async () => (await dialog(page).boundingBox()).width).toBe(1440);
});
