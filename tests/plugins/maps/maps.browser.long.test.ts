import { readFileSync } from 'node:fs';
import { map } from 'lodash-es';
import { describe, expect, test } from 'vitest';
import { dayOf, formatInstant } from '../../../engine/schema/calendar.ts';
import {
  arrives,
  button,
  column,
  dialog,
  input,
  query,
  rows,
  sees,
  useBrowser,
} from '../../support/browser.ts';
import { useCity } from '../../support/city.ts';
import { filled, fromNow, useScales } from '../../support/filling-records.ts';

const city = useCity();
const browser = useBrowser(city);
const scales = useScales(city);
const SUMMARY = '/api/samr/Summary/Summary';
const CARDS = [
  'registerdCylinderCount',
  'normalCylinderCount',
  'fillingCount',
  'fillingStationCount',
  'inspectionStationCount',
  'inspectionCount',
];

const heading = (page, text) => page.getByRole('heading', { level: 1, name: text }).waitFor();
const figures = async (page) =>
  (await page.locator('.figure b').allTextContents()).map((text) => Number(text.replaceAll(',', '')));
const pressed = (page) => page.locator('[aria-pressed=true]').allTextContents();
const isSummary = ({ pathname }) => pathname === SUMMARY;

/** The wall on that tab, at the start of its ten seconds, with a clock that moves only when it is told to. */
async function openWall(login, { tab = '全部', map = 'canvas' } = {}) {
  const page = await browser.open(login, '/healthz');
  await page.setViewportSize({ width: 960, height: 540 });
  await page.clock.install();
  await page.goto(`${city.origin}/DashboardBig`);
  await page.locator(`.region-map ${map}`).first().waitFor();
  await page.clock.pauseAt(Date.now() + 60_000);
  await button(page, tab).click();
  await page.locator('.cards[aria-busy=false]').first().waitFor();
  return page;
}

async function expectShown(page, login, title, selection) {
  await heading(page, title);
  const answer = await city.get(login, SUMMARY, selection);
  expect(await figures(page)).toEqual(CARDS.map((name) => answer[name]));
}

describe('the wall screen', () => {
  test('a region is selected on the map or by keyboard, cleared by a second click, and by a tab', async () => {
    await city.sql(
      `update boundary set center_longitude = 116.52, center_latitude = 39.95, review_number = '京S(2026)001号'`,
    );
    const page = await openWall('city');
    const canvas = page.getByRole('img', { name: '北京市地图' });
    await expectShown(page, 'city', '北京市 全部气瓶', {});
    await sees(page, '演示数据');
    await sees(page, '审图号：京S(2026)001号');

    await canvas.click();
    await expectShown(page, 'city', '朝阳区 全部气瓶', { DivisionCode: '110105' });
    const { registeredBarcode, fillingStationName } = await city.get('city', '/api/samr/Summary/random', {
      DivisionCode: '110105',
    });
    await sees(page, registeredBarcode);
    await sees(page, `${fillingStationName.slice(0, 11)}…`);
    await canvas.click();
    await expectShown(page, 'city', '北京市 全部气瓶', {});

    await button(page, '海淀区').press('Enter');
    await expectShown(page, 'city', '海淀区 全部气瓶', { DivisionCode: '110108' });
    await button(page, '工业气瓶').press('Space');
    await expectShown(page, 'city', '北京市 工业气瓶', { CylinderCategory: 2 });
    expect(await pressed(page)).toEqual(['工业气瓶']);
    await page.clock.resume();
    await page.getByRole('link', { name: '首页' }).click();
    await arrives(page, '/Main');
    await city.sql('update boundary set center_longitude = null, center_latitude = null');
  });

  test("the map moves on every ten seconds, which is no activity, and the clock is China's", async () => {
    const page = await openWall('city');
    const polls = [];
    page.on(
      'request',
      (request) => /Summary|cityres/.test(request.url()) && polls.push(request.headers()['x-polling']),
    );
    await page.clock.runFor(9900);
    expect(polls).toEqual([]);
    await page.clock.runFor(100);
    await expectShown(page, 'city', '东城区', { DivisionCode: '110101' });
    await page.clock.runFor(10_000);
    await heading(page, '西城区');
    expect(new Set(polls)).toEqual(new Set(['true']));

    await page.clock.setFixedTime('2031-03-01T16:00:01Z');
    await page.clock.runFor(500);
    await sees(page, '00:00:01 2031-03-02 星期日');

    await button(page, '延庆区').click();
    await heading(page, '延庆区');
    // What the user picked is read again, and stays.
    const asOf = await page.locator('.as-of').textContent();
    await page.clock.setFixedTime('2031-03-01T16:00:11Z');
    await page.clock.runFor(10_000);
    await expect.poll(() => page.locator('.as-of').textContent()).not.toBe(asOf);
    await heading(page, '延庆区');
    await button(page, '继续轮播').click();
    await page.clock.runFor(10_000);
    await heading(page, '北京市');

    await button(page, '暂停轮播').click();
    const [request] = await Promise.all([
      page.waitForRequest((each) => isSummary(new URL(each.url()))),
      page.clock.runFor(10_000),
    ]);
    expect(new URL(request.url()).search).toBe('?DivisionCode=110100');
  });

  test('a district is held to itself, whatever the tab and however long it waits', async () => {
    const page = await openWall('district');
    await button(page, '朝阳区').click();
    await button(page, '液化气瓶').click();
    await expectShown(page, 'district', '朝阳区 液化气瓶', { DivisionCode: '110105', CylinderCategory: 1 });
    await Promise.all([
      page.waitForResponse((each) => isSummary(new URL(each.url()))),
      page.clock.runFor(10_000),
    ]);
    expect(await pressed(page)).toEqual(['液化气瓶', '朝阳区']);
    expect(await page.locator('.divisions :enabled').allTextContents()).toEqual(['朝阳区']);
    expect(
      page.calls.filter((url) => url.includes('/Summary/') && !url.includes('DivisionCode=110105')),
    ).toEqual([]);
  });

  test('each card links to its report, which opens on the same number', async () => {
    await scales.fillings(filled(await scales.register(), fromNow(0)));
    const page = await openWall('city', { tab: '液化气瓶' });
    await button(page, '朝阳区').click();
    await heading(page, '朝阳区 液化气瓶');
    const today = dayOf(new Date());
    const usage = (summaryColKey, more) => [
      '/DataAnalysis/UsageSummary',
      { summaryColKey, DivisionCode: '110105', Category: '1', ...more },
    ];
    const units = (summaryColKey, tabName) => [
      '/DataAnalysis/Enterprise',
      { summaryColKey, tabName, DivisionCode: '110105', StationType: '1' },
    ];
    const year = { dateRange: `${today.slice(0, 4)}-01-01,${today}` };
    const links = await page
      .locator('a.card')
      .evaluateAll((all) =>
        all.map(({ pathname, search }) => [pathname, Object.fromEntries(new URLSearchParams(search))]),
      );
    expect(links).toEqual([
      usage('1-1'),
      usage('1-2'),
      usage('2-1', year),
      units('1', 'fillStation'),
      units('2', 'Inspection'),
      usage('3-1', year),
    ]);

    const count = (await figures(page))[2];
    await page.clock.resume();
    await page.getByRole('link', { name: /^本年充装气瓶/ }).press('Enter');
    expect(await page.locator('tfoot a[href$="DrillColumn=filled"]').textContent()).toBe(String(count));
    await page.goBack();
    await heading(page, '液化气瓶');
  });

  test('an insurer gets the totals, and neither links nor samples', async () => {
    const page = await openWall('insurer');
    await expectShown(page, 'city', '北京市', {});
    expect(await page.locator('a.card, .sample').count()).toBe(0);
    expect(page.calls.filter((url) => url.includes('/random'))).toEqual([]);
  });

  test('no content is zeros, and a late answer never replaces a newer one', async () => {
    const page = await openWall('city');
    await page.route(isSummary, (route) => route.fulfill({ status: 204 }), { times: 1 });
    await page.route('**/Summary/random*', (route) => route.fulfill({ json: {} }), { times: 1 });
    await button(page, '延庆区').click();
    await heading(page, '延庆区');
    expect(await figures(page)).toEqual([0, 0, 0, 0, 0, 0]);
    expect(await page.getByText('暂无数据').count()).toBe(6);

    const held = new Promise(
      (resolve) => void page.route(({ search }) => search.includes('110108'), resolve, { times: 1 }),
    );
    await button(page, '海淀区').click();
    const late = await held;
    await button(page, '朝阳区').click();
    await heading(page, '朝阳区');
    await late.fulfill({ response: await late.fetch() });
    await page.clock.runFor(1000);
    await expectShown(page, 'city', '朝阳区', { DivisionCode: '110105' });
  });

  test('without the server it says that its figures are stale, and it recovers by itself', async () => {
    const page = await openWall('wall');
    const [before, time] = [
      await figures(page),
      formatInstant(new Date(await page.evaluate(() => Date.now()))),
    ];
    const stale = page
      .getByRole('alert')
      .filter({ hasText: `数据已过期：这是 ${time.slice(0, 19).replace('T', ' ')} 的数字` });
    await page.context().setOffline(true);
    await page.clock.runFor(10_000);
    await stale.waitFor();
    await heading(page, '北京市');
    expect([await figures(page), await pressed(page)]).toEqual([before, ['全部']]);
    await button(page, '刷新').click();
    await sees(page.locator('.ant-message'), '无法连接服务器');

    await page.context().setOffline(false);
    await page.clock.runFor(10_000);
    await stale.waitFor({ state: 'detached' });

    // A server that takes the call and never answers is away too.
    const hung = new Promise((resolve) => void page.route(isSummary, resolve, { times: 1 }));
    await page.clock.runFor(10_000);
    await hung;
    await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 15_000);
    await sees(page, '数据已过期');
    await page.clock.runFor(10);
    await expectShown(page, 'wall', '东城区', { DivisionCode: '110101' });
    expect(await page.getByText('数据已过期').count()).toBe(0);
  });

  test('nothing is cut off or scrolls at 4K or on a laptop, nor there in English', async () => {
    const page = await browser.open('wall', '/DashboardBig');
    const overflowing = () =>
      page
        .locator('html, .cockpit main, .card, .card h2, .figure, .sample > *, nav > *, .site-title, h1')
        .evaluateAll((all) =>
          all
            .filter(
              (each) =>
                each.scrollWidth > each.clientWidth + 1 ||
                (each.matches('html, .card') && each.scrollHeight > each.clientHeight + 1),
            )
            .map((each) => each.className || each.tagName),
        );
    await heading(page, '全部气瓶');
    await page.setViewportSize({ width: 3840, height: 2160 });
    expect(await overflowing()).toEqual([]);
    await page.setViewportSize({ width: 1366, height: 768 });
    expect(await overflowing()).toEqual([]);
    await button(page, 'English').click();
    await heading(page, 'All cylinders');
    expect(await overflowing()).toEqual([]);
  });
});

describe('the risk map', () => {
  const parts = (page) => page.getByRole('region', { name: '评分构成' });

  test("a region and a station show their scores' parts, and a part opens its rows", async () => {
    const page = await browser.open('city', '/Regulatory/RiskMap');
    await page.locator('.map-canvas canvas').first().waitFor();
    await button(page, '朝阳区').click();
    await sees(parts(page), '朝阳区');
    const { list, survey } = await city.get('city', '/api/risk/stations', { DivisionCode: '110105' });
    expect(await column(page, '充装单位')).toEqual(map(list, 'name'));

    const { name, score, counts } = survey.stations.find((each) => each.counts.overdue > 0);
    await button(rows(page), name).click();
    await sees(parts(page), name);
    expect(await parts(page).locator('header > b').textContent()).toBe(score.toFixed(1));
    await parts(page)
      .getByRole('link', { name: `超期气瓶 ${counts.overdue}` })
      .click();
    await sees(page, `共 ${counts.overdue} 条`);
    await page.goBack();
    await sees(parts(page), name);
    expect(query(page).DivisionCode).toBe('110105');
  });

  test('with a key AMap is the base map, and when its script fails the ordinary map takes its place', async () => {
    const page = await browser.open('city', '/healthz');
    await city.act('admin', 'Setting/Hosts', 'add', {
      domain: '127.0.0.1',
      divisionCode: '110100',
      amapKey: 'test-key',
      amapSecurityJsCode: 'test-code',
    });
    const body = `
      class Overlay { constructor(options) { this.options = options } on(_, listener) { this.click = listener } }
      window.codeAtLoad = _AMapSecurityConfig.securityJsCode;
      window.AMap = {
        Polygon: class extends Overlay {},
        CircleMarker: class extends Overlay {},
        Map: class { add(overlays) { window.drawn = overlays } clearMap() {} setFitView() {} },
      };`;
    const asked = [];
    let answer = (route) => route.fulfill({ contentType: 'text/javascript', body });
    await page.context().route(
      ({ origin }) => origin !== city.origin,
      (route) => asked.push(route.request().url()) && answer(route),
    );
    await page.goto(`${city.origin}/Regulatory/RiskMap`);
    const frame = await (await page.getByTitle('高德地图').elementHandle()).contentFrame();
    await expect
      .poll(() => frame.evaluate('window.drawn?.length').catch(() => 0), { timeout: 20_000 })
      .toBeGreaterThan(16);
    expect(await frame.evaluate('codeAtLoad')).toBe('test-code');
    await frame.evaluate('drawn.at(-1).click()');
    const { list } = await city.get('city', '/api/risk/stations');
    await expect.poll(() => parts(page).locator('header > b').textContent()).toBe(list[0].score.toFixed(1));
    expect(asked).toEqual(['https://webapi.amap.com/maps?v=2.0&key=test-key']);

    answer = (route) => route.abort();
    await page.reload();
    await sees(page, '地图API加载失败');
    await page.locator('.map-canvas canvas').first().waitFor();
    await city.sql('delete from qiping.host');
  });
});

test('without boundaries the wall has a grid, and it takes up a map that an administrator uploads', async () => {
  const admin = await browser.open('admin', '/Setting/Boundaries');
  await button(rows(admin), '删除').click();
  await button(dialog(admin), '确定').click();
  await admin.locator('.region-map.grid').waitFor();

  const wall = await openWall('wall', { map: 'button' });
  await button(wall, '暂停轮播').click();
  expect([
    await wall.locator('.grid .divisions button').count(),
    await wall.locator('canvas').count(),
  ]).toEqual([16, 0]);
  await wall.getByRole('button', { name: /^朝阳区/ }).click();
  await expectShown(wall, 'wall', '朝阳区', { DivisionCode: '110105' });

  const choose = (code) =>
    admin.locator('input[type=file]').setInputFiles({
      name: `${code}.json`,
      mimeType: 'application/json',
      buffer: readFileSync(`app/demo/boundaries/${code}.geojson`),
    });
  await choose('120100');
  await sees(admin, '120100.json：第 1 个要素“和平区”（120101）不属于北京市');
  await choose('110100');
  await sees(admin, '已保存 16 个区划的边界');
  await button(rows(admin), '编辑').click();
  await input(dialog(admin), '审图号').fill('京S(2026)002号');
  await button(dialog(admin), '提交').click();
  await sees(admin, '审图号：京S(2026)002号');

  await wall.clock.fastForward(10_000);
  await sees(wall, '审图号：京S(2026)002号');
  await wall.clock.resume();
  await wall.locator('.map-canvas canvas').first().waitFor();
});
