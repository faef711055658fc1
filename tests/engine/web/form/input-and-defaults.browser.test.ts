/** Nothing that the user typed is lost unasked, and no default hides a match unsaid. */
import { expect, test } from 'vitest';
import { unsupportedCss } from '../../../../scripts/browser-support/unsupported-css.js';
import {
  arrives,
  button,
  dialog,
  GAS,
  input,
  query,
  row,
  rows,
  sees,
  useBrowser,
} from '../../../support/browser.ts';
import { useCity } from '../../../support/city.ts';

const city = useCity();
const { open } = useBrowser(city);
const question = (page) => dialog(page).filter({ hasText: '放弃已填写的内容？' });

test('a form closes at once while it is untouched, and asks once it is half filled', async () => {
  const page = await open('station', GAS);
  await page.getByRole('link', { name: '临近检验气瓶' }).click();
  await page.getByRole('link', { name: '气瓶档案', exact: true }).click();
  const barcode = input(dialog(page), '气瓶条码');
  await button(page, '新增').click();
  await barcode.press('Escape');
  await dialog(page).waitFor({ state: 'detached' });

  await button(page, '新增').click();
  await barcode.fill('HALF1');
  for (const close of [() => barcode.press('Escape'), () => page.locator('.ant-modal-close').click()]) {
    await close();
    await button(question(page), '继续填写').click();
    await question(page).waitFor({ state: 'detached' });
  }
  const asked = [];
  page.on('dialog', (native) => native.dismiss().then(() => asked.push(native.type())));
  await page.evaluate(() => history.back());
  await expect.poll(() => asked).toEqual(['confirm']);
  await arrives(page, GAS);
  await page.evaluate(() => void setTimeout(() => location.reload()));
  await expect.poll(() => asked).toEqual(['confirm', 'beforeunload']);
  expect(await barcode.inputValue()).toBe('HALF1');

  // The components make their styles in the browser, where the build's check cannot see them.
  const styles = (await page.locator('style').allTextContents()).join('\n');
  expect(styles).toContain('.ant-modal');
  expect(
    unsupportedCss(styles).filter(({ feature }) =>
      /^(:where|:is|inset|(margin|padding|border)-)/.test(feature),
    ),
  ).toEqual([]);
  expect(await page.locator('.unsupported-browser').isVisible()).toBe(false);

  await button(dialog(page), '取消').click();
  await button(question(page), '放弃').click();
  await barcode.waitFor({ state: 'detached' });
});

test('a second scan replaces the first, and a view is overwritten only on request', async () => {
  const [first, second] = await city.sql(
    'select barcode from cylinder where station_id = 1 order by id limit 2',
  );
  const page = await open('station', GAS);
  const scan = async ({ barcode }) => {
    await page.keyboard.type(`${barcode}\n`);
    await expect.poll(() => query(page).Barcode).toBe(barcode);
  };
  const save = async () => {
    await button(page, /^(视图|常用)$/)
      .first()
      .click();
    await input(page, '视图名称').fill('常用');
    await button(page, '保存').click();
  };
  const saved = async () => (await city.get('station', `/api/pages${GAS}`)).personal.saved[0].query;
  await input(page, '气瓶条码').click();
  await scan(first);
  await scan(second);
  await save();
  await expect.poll(() => query(page).SavedView).toBe('常用');

  await input(page, '气瓶条码').click();
  await scan(first);
  await save();
  await button(dialog(page), '取消').click();
  expect(await saved()).toBe(`Barcode=${second.barcode}`);
  await dialog(page).waitFor({ state: 'detached' });
  await save();
  await button(dialog(page), '覆盖').click();
  await expect.poll(saved).toBe(`Barcode=${first.barcode}`);
});

test("the advanced query's defaults say how many matches they hide, and one click shows them", async () => {
  const [{ barcode }] = await city.sql(
    'select barcode from cylinder where plate_num is not null and cylinder_status = 0 order by id limit 1',
  );
  const page = await open(null, '/PublicSearch');
  await button(page, '高级查询').click();
  await input(dialog(page), '气瓶条码').fill(barcode);
  await button(dialog(page), '查询').click();
  await sees(page, /另有 1 条符合查询的记录被默认条件（使用类别、.+）隐藏/);
  await button(page, '全部显示').click();
  await row(page, barcode).waitFor();
  expect([query(page), await page.locator('.notice').count()]).toEqual([{ Barcode: barcode }, 0]);
});

test("a report's default period says what it hides of a look-up, and a reversed period is an error", async () => {
  const [{ barcode }] = await city.sql(
    `select cylinder_barcode as barcode from filling where category = 1 and cylinder_id is not null and state <> 'voided'
     group by 1 having max(begin_time) < now() - interval '100 days' order by 1 limit 1`,
  );
  const page = await open('city', `/GasCylinder/ActiveList?Barcode=${barcode}`);
  await sees(page, '另有 1 条符合查询的记录被默认条件（充装日期）隐藏');
  await input(page, '充装日期（止）').fill('2020-01-01');
  await button(page, '查询').click();
  await sees(page, '不能晚于结束日期 2020-01-01');
  expect(await rows(page).count()).toBe(0);
});
