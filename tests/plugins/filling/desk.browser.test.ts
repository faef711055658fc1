/** @module-tag scenario */
import { map } from 'lodash-es';
import { describe, expect, test } from 'vitest';
import { POLLING_HEADER } from '../../../engine/schema/protocol.ts';
import { button, dialog, fillIn, input, row, rows, sees, useBrowser } from '../../support/browser.ts';
import { useCity } from '../../support/city.ts';
import { at, filled, fromNow, useScales } from '../../support/filling-records.ts';

const city = useCity();
const scales = useScales(city);
const browser = useBrowser(city);

describe('the desk', () => {
  async function atDesk() {
    const page = await browser.open('station', '/GasCylinder/StationDesk');
    const focused = (text) =>
      expect
        .poll(() =>
          page.evaluate(
            'document.activeElement.closest("label, button")?.textContent ?? document.activeElement.ariaLabel',
          ),
        )
        .toContain(text);
    const type = async (waitingFor, text = '') => {
      await focused(waitingFor);
      await page.keyboard.type(`${text}\n`);
    };
    return { page, type, focused, card: page.locator('.permit') };
  }
  const checksOf = async (Barcode) =>
    (await city.get('station', '/api/samr/CylinderFilling/fillingBeforeAfterlist', { Barcode })).list;

  test('records checks and a filling by keyboard alone, and shows its verdict', async () => {
    const barcode = await scales.register();
    const { page, type, focused, card } = await atDesk();
    await type('气瓶条码', barcode);
    await sees(card, '可以充装');
    await sees(card, '31.4 kg');
    await type('检查合格');
    await type('充后重量');
    await sees(page, '充后重量：不能为空');
    await type('充后重量', '14.5');
    await sees(page, '须大于 16.5');
    await page.keyboard.press('Control+A');
    await type('充后重量', '31.5');
    await sees(page, '请再按回车');
    expect(await scales.listed(barcode)).toEqual([]);
    await type('充后重量');
    await sees(card, '超量');
    await type('检查合格');
    await focused('气瓶条码');
    await row(page, barcode).waitFor();
    expect(await scales.listed(barcode)).toMatchObject([
      { verdicts: ['overWeight'], fillingWeight: 15, operatorName: '一号站档案员', source: 'desk' },
    ]);
    expect(map(await checksOf(barcode), 'stage').sort()).toEqual(['after', 'before']);
  });

  test('goes no further with a refused cylinder or a failed check, and takes no scan for a check', async () => {
    const [overdue, leaking] = [await scales.register({ 制造年月: '2021-01' }), await scales.register()];
    const { page, type, focused, card } = await atDesk();
    await type('气瓶条码', overdue);
    await sees(card, '禁止充装');
    await sees(card, '超期未检');
    await type('气瓶条码', leaking);
    await type('检查合格', overdue);
    await sees(page, '请先完成这只气瓶的检查');
    for (const key of ['Shift+Tab', 'Space', 'Enter']) await page.keyboard.press(key);
    await focused('气瓶条码');
    await sees(card, '检查不合格');
    expect(await checksOf(leaking)).toMatchObject([
      { passed: false, tightness: false, disposeMethodName: 'isolate' },
    ]);

    await card.click();
    await page.keyboard.type(`${leaking}\n`);
    await sees(card, '上次检查不合格');
    await focused('检查不合格');
    for (const box of await page.locator('.desk').getByRole('checkbox').all()) await box.check();
    await button(page, '检查合格').click();
    await sees(card, '可以充装');
    await focused('充后重量');
  });

  test('takes a scan as a scan, in the name, during a slow permit and in a weight', async () => {
    const [first, second] = [await scales.register(), await scales.register()];
    const { page, type, focused, card } = await atDesk();
    let release;
    const isReleased = new Promise((resolve) => (release = resolve));
    await page.route(new RegExp(`permit.*${first}`), (route) => isReleased.then(() => route.continue()));
    await page.getByLabel('充装人员').click();
    await type('充装人员', first);
    await sees(card, `正在查询 ${first}`);
    expect(await page.getByLabel('充装人员').inputValue()).toBe('一号站档案员');
    await type('气瓶条码', second);
    await sees(card, '可以充装');
    await Promise.all([page.waitForResponse(new RegExp(first)), release()]);
    await type('检查合格');
    await type('充后重量', '990105000000000001');
    await sees(page, '再重新扫描 990105000000000001');
    await type('充后重量', '31');
    await focused('检查合格');
    expect(await scales.listed(second)).toMatchObject([{ endWeight: 31, operatorName: '一号站档案员' }]);
  });

  test('says which weight is stored when a corrected one follows a lost answer', async () => {
    const barcode = await scales.register();
    const { page, type, card } = await atDesk();
    await page.route(/desk\/fillings/, (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await type('气瓶条码', barcode);
    await type('检查合格');
    await type('充后重量', '30');
    await row(page, barcode).waitFor();
    await page.keyboard.press('Control+A');
    await type('充后重量', '31');
    await sees(card, '修改未保存');
    await sees(page, '充后重量：30');
    await button(page, '按新读数另记一条').click();
    await sees(page, '作废先前的一条');
    expect(map(await scales.listed(barcode), 'endWeight').sort()).toEqual([30, 31]);
  });
});

test('a station explains an overfill, and its regulator accepts that and voids the record', async () => {
  const barcode = await scales.register();
  await scales.judge(filled(barcode, at('09:00'), { endWeight: 33 }));
  const act = async (login, path, action, values) => {
    const page = await browser.open(login, `${path}?Barcode=${barcode}`);
    await button(row(page, '超量'), action).click();
    await sees(dialog(page), `${action}：${barcode} 2026-03-10 09:00:00`);
    if (action === '采纳') await sees(dialog(page), '秤故障');
    await fillIn(dialog(page), values);
    await button(dialog(page), '提交').click();
    await sees(page, '已保存');
    return page;
  };
  const station = await act('station', '/GasCylinder/AbnormalFillingList', '提交说明', {
    情况说明: '秤故障',
  });
  await sees(row(station, '超量'), '待审核');
  expect(await button(station, '提交说明').count()).toBe(0);
  await act('district', '/Regulatory/AbnormalFillingAudit', '采纳', {});
  const district = await act('district', '/GasCylinder/FillingList', '作废', { 作废原因: '调试' });
  await sees(district, '没有符合条件的记录');
  expect(await city.row('station', 'GasCylinder/FillingHistory', { cylinderBarcode: barcode })).toMatchObject(
    { voidReason: '调试' },
  );
});

test("a licence's media are picked from a list", async () => {
  const page = await browser.open('city', '/GasCylinder/FillingStationList?StationCode=S0002');
  await button(row(page, 'S0002'), '编辑').click();
  await input(dialog(page), '许可充装介质').click();
  await page.locator('.ant-select-dropdown').getByTitle('氮气').click();
  await dialog(page).locator('.ant-modal-title').click();
  await button(dialog(page), '提交').click();
  await sees(row(page, 'S0002'), '液化石油气、氮气');
});

test('the list of fillings shows a new one by itself, without keeping the session alive', async () => {
  const page = await browser.open('district', '/Main');
  await page.clock.install();
  await page.goto(`${city.origin}/GasCylinder/FillingList`);
  await rows(page).first().waitFor();
  await scales.fillings(filled('LIVE', fromNow(0)));
  const [request] = await Promise.all([page.waitForRequest(/fillinglist/), page.clock.fastForward(15_000)]);
  await row(page, 'LIVE').waitFor();
  expect(request.headers()).toHaveProperty(POLLING_HEADER);
});

test("an operator's signature is uploaded in the form and shown from the list", async () => {
  const page = await browser.open('station', '/GasCylinder/Operators');
  await button(page, '新增').click();
  await input(dialog(page), '姓名').fill('张示民二');
  await dialog(page).locator('input[type=file]').setInputFiles('app/demo/pictures/signature-1.png');
  await sees(dialog(page), '已上传');
  await button(dialog(page), '提交').click();
  await button(row(page, '张示民二'), '查看签名').click();
  await expect
    .poll(() =>
      dialog(page)
        .locator('img')
        .first()
        .evaluate((image) => image.naturalWidth),
    )
    .toBe(480);
});
