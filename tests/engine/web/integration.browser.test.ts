import { range } from 'lodash-es';
import { expect, test } from 'vitest';
import { OLD_PAGES, useBackEnd, valve } from '../../support/back-end.ts';
import {
  button,
  column,
  downloaded,
  exported,
  input,
  rows,
  sees,
  useBrowser,
} from '../../support/browser.ts';
import { LIST, useCity } from '../../support/city.ts';

const backEnd = useBackEnd();
const city = useCity({ schemas: OLD_PAGES, upstream: backEnd.upstream });
const browser = useBrowser(city);

test("a back end's page is searched and exported like any other, and its 401 signs nobody out", async () => {
  const answer = ({ params }) => {
    const records = range(1, 4)
      .map(valve)
      .filter(({ ValveCode }) => ValveCode.includes(params.get('ValveCode') ?? ''));
    return { code: 200, data: { total: records.length, records } };
  };
  backEnd.answer = answer;
  const page = await browser.open('admin', '/Old/JavaValves');
  await expect.poll(() => column(page, '联系电话')).toEqual(Array(3).fill('138****5678'));
  expect((await exported(page)).cells[1]).toEqual([1, 'V1', '正常', '2024-03-15', '138****5678', 12.5]);

  backEnd.answer = (_, response) => (response.writeHead(401), {});
  await input(page, '阀门编号').fill('V2');
  await button(page, '查询').click();
  await sees(page, '对方不接受本系统的登录凭证');

  backEnd.answer = answer;
  await button(page, '重试').click();
  await expect.poll(() => column(page, '阀门编号')).toEqual(['V2']);
  expect(await rows(page).count()).toBe(1);
});

test('the API is browsed, tried and downloaded with nothing from another host', async () => {
  const page = await browser.open('admin', '/ApiDocs');
  const { content } = await downloaded(page, () => button(page, 'openapi.json').click());
  expect(JSON.parse(content).paths).toHaveProperty([LIST]);

  await input(page, '搜索地址或页面').fill(`get ${LIST}`);
  await page.keyboard.press('Enter');
  await page.locator(`[data-path="${LIST}"]`).first().click();
  await sees(page.locator('.api-browser'), 'MakeDateStart');
  await button(page, 'Try it out').click();
  await page.getByPlaceholder('CountPerPage').fill('1');
  await button(page, 'Execute').click();
  await sees(page.locator('.live-responses-table'), '"totalCount"');
  expect(await page.locator('.api-browser').textContent()).not.toContain(await city.token('admin'));
  await page.getByPlaceholder('MakeDateStart').fill('never');
  await button(page, 'Execute').click();
  await sees(page.locator('.live-responses-table'), '"badRequest"');

  await page.goto(`${city.origin}/ApiDocs?operation=post_api_device_fillings`);
  await page.locator('[data-path="/api/device/fillings"]').click();
  await sees(page.locator('.api-browser'), 'fillingGuid');
  expect(page.calls.filter((url) => !url.startsWith('/'))).toEqual([]);
});
