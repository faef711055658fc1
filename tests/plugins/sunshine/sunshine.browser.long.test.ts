/** The screens that face outwards: sunshine filling, and a complaint from a phone. */
import { expect, test } from 'vitest';
import { button, dialog, fillIn, input, row, sees, useBrowser } from '../../support/browser.ts';
import { useCamera } from '../../support/camera.ts';
import { useCity } from '../../support/city.ts';
import { day, useOffice } from '../../support/workflows.ts';
import { filled, fromNow, useScales } from '../../support/filling-records.ts';

const city = useCity();
const scales = useScales(city);
const office = useOffice(city);
const browser = useBrowser(city);
const camera = useCamera();

/** Skips the screen's waits until it says this. */
async function comesTo(page, text) {
  await expect
    .poll(
      async () => {
        await page.clock.fastForward(5000);
        return page.getByText(text).count();
      },
      { interval: 200 },
    )
    .toBeGreaterThan(0);
}

test('a wall shows records as they arrive, says when the server is away, and is not activity', async () => {
  const page = await browser.open('wall', '/Main');
  await page.clock.install();
  await button(page, '大屏展示').click();
  await page.getByRole('menuitem', { name: '阳光充装' }).click();
  await sees(page, '摄像头未接入');
  const asked = [];
  page.on(
    'request',
    (request) => request.url().includes('/api/') && asked.push(request.headers()['x-polling']),
  );

  const { barcode } = await office.cylinder();
  await scales.judge(filled(barcode, fromNow(0), { endWeight: 32 }));
  await comesTo(page, barcode);
  expect(await page.getByRole('table', { name: '最新充装' }).getByRole('row').nth(1).textContent()).toMatch(
    `${barcode}14.5 kg超量`,
  );
  for (const [width, height] of [
    [1920, 1080],
    [1366, 768],
  ]) {
    await page.setViewportSize({ width, height });
    const cut = await page
      .locator('html, .panel')
      .evaluateAll(
        (boxes) =>
          boxes.filter((box) => box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth)
            .length,
      );
    expect(cut).toBe(0);
  }

  await page.route('**/api/sunshine*', (route) => route.abort());
  await comesTo(page, '连接中断');
  await sees(page, barcode);
  await page.unrouteAll();
  await comesTo(page, '更新于');
  expect(new Set(asked)).toEqual(new Set(['true']));
  expect(page.calls.filter((url) => url.includes('play-stream'))).toEqual([]);
});

test('a camera plays once it is entered, is called offline while it is dead, and comes back by itself', async () => {
  await city.sql('delete from monitor where station_id = 2');
  const page = await browser.open('station2', '/SunshineDashboard');
  await page.clock.install();
  await sees(page, '该单位没有摄像头');
  await city.post('city', '/api/samr/Monitor/Add', { stationId: 2, name: '充装台', streamUrl: camera.url });
  await sees(page, '直播中');
  expect(
    await page
      .locator('video')
      .evaluate((video) => [video.videoWidth, video.getVideoPlaybackQuality().totalVideoFrames > 0]),
  ).toEqual([160, true]);

  camera.state = 'frozen';
  await comesTo(page, '摄像头离线');
  // The dead camera's last seconds are fetched and played again, behind the notice.
  await page.clock.fastForward(5000);
  await expect
    .poll(() =>
      page
        .locator('video')
        .evaluate((video) => video.played.length > 0 && video.played.end(0) - video.played.start(0) > 0.5),
    )
    .toBe(true);
  expect(await page.getByText('直播中').count()).toBe(0);
  camera.state = 'on';
  await sees(page, '直播中');

  camera.state = 'off';
  await page.reload();
  await sees(page, '摄像头离线');
  camera.state = 'on';
  await page.clock.fastForward(5000);
  await sees(page, '直播中');
  expect(camera.askers.filter((agent) => !/Chrome/.test(agent))).toEqual([]);
});

test('a complaint goes from a phone through the regulator and the station, and its answer comes back', async () => {
  const { barcode } = await office.cylinder();
  const content = '瓶阀<b>漏气</b>';
  const phone = await browser.open(null, `/q/${barcode}`);
  await phone.setViewportSize({ width: 375, height: 800 });
  await phone.getByRole('link', { name: '投诉举报' }).click();
  await phone.getByLabel('问题类型').selectOption({ label: '漏气或瓶体损伤' });
  await phone.getByLabel('投诉内容').fill(content);
  await phone.getByLabel('联系电话').fill('100');
  await button(phone, '提交').click();
  await sees(phone, '不是电话号码');
  await phone.getByLabel('联系电话').fill('10012345678');
  await button(phone, '提交').click();
  await sees(phone, '待受理');
  const receipt = await phone.locator('code').textContent();

  async function act(page, action, values) {
    const line = row(page, content);
    await button(line, action).or(button(line, '更多')).first().click();
    if ((await button(line, action).count()) === 0)
      await page.getByRole('menuitem', { name: action, exact: true }).click();
    await fillIn(dialog(page), values ?? {});
    if (values?.办理期限) await input(dialog(page), '办理期限').press('Tab');
    await button(dialog(page), values ? '提交' : '确定').click();
    await dialog(page).waitFor({ state: 'detached' });
  }
  const regulator = await browser.open('district', '/Regulatory/Complaints?Waiting=true');
  await act(regulator, '受理');
  await sees(row(regulator, content), '已受理');
  await act(regulator, '交办', { 办理期限: day(5), 交办要求: '请上门检查' });
  const station = await browser.open('station', '/Regulatory/Complaints?Waiting=true');
  await act(station, '反馈', { 办理情况: '已换瓶' });
  await regulator.reload();
  await act(regulator, '答复', { 答复内容: '情况属实，已为您换瓶' });

  await phone.goto(`${city.origin}/q/${barcode}`);
  await phone.getByRole('link', { name: '查询答复' }).click();
  await input(phone, '查询码').fill(receipt.toLowerCase());
  await button(phone, '查询').click();
  await sees(phone, '情况属实，已为您换瓶');
  await sees(phone, content);
  expect(phone.calls.filter((url) => !/^\/(q|complaint)\b/.test(url))).toEqual([]);
});
