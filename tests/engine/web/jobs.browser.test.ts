import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { runningJobsOf } from '../../../engine/server/jobs/running-jobs.ts';
import {
  arrives,
  button,
  dialog,
  downloaded,
  GAS,
  row,
  sees,
  start,
  useBrowser,
} from '../../support/browser.ts';
import { LIST, useCity } from '../../support/city.ts';
import { barrier, startShift } from '../../support/jobs.ts';
import { csv, lines } from '../../support/ledger.ts';

const gate = barrier();
const city = useCity({ plugin: { afterImport: () => gate.pass() } });
const { open } = useBrowser(city);
let stop;
beforeAll(() => void (stop = startShift(city)));
afterAll(() => (gate.open(), stop()));

test('a large export shows its progress, saves its workbook, and can be downloaded again from the list of jobs', async () => {
  const { totalCount } = await city.get('district', LIST);
  const { files } = city.runtime;
  const putFile = files.putFile.bind(files);
  vi.spyOn(files, 'putFile').mockImplementationOnce((...given) => gate.pass().then(() => putFile(...given)));
  const page = await open('district', '/Setting/Jobs');
  // The browser goes by the list's total.
  await page.route(/Cylinder\/list\?.*PageIndex/, async (route) => {
    const json = await (await route.fetch()).json();
    await route.fulfill({ json: { ...json, totalCount: 50_001 } });
  });
  await page.goto(city.origin + GAS);
  await sees(page, /50,?001/);
  gate.close();
  await button(page, '导出').click();
  await button(dialog(page), '确定').click();
  await sees(page, `正在导出 ${totalCount} / ${totalCount} 行`);
  const first = await downloaded(page, gate.open);
  expect([first.name, first.cells.length]).toEqual([
    expect.stringMatching(/^气瓶档案-.*\.xlsx$/),
    totalCount + 1,
  ]);
  await sees(dialog(page), `已导出 ${totalCount} 行`);

  await page.goto(`${city.origin}/Setting/Jobs`);
  const second = await downloaded(page, () => start(page, '已完成', '下载'));
  expect([second.name, second.content]).toEqual([first.name, first.content]);
});

test('a large import can be cancelled in its dialog, or left to finish', async () => {
  const page = await open('station', GAS);
  await button(page, '导入').click();
  const buffer = Buffer.from(csv(lines('LONG', 5000)));
  await page.locator('input[type=file]').setInputFiles({ name: 'long.csv', mimeType: 'text/csv', buffer });
  await sees(page, '可导入 5000 行');
  gate.close();
  await button(page, '确认导入').click();
  await sees(page, '正在保存 5000 / 5000 行');
  await button(page, '取消任务').click();
  await expect
    .poll(() => [...runningJobsOf(city.runtime).runs].every((run) => run.cancellation.signal.aborted))
    .toBe(true);
  gate.open();
  await sees(page, '已取消，没有导入任何记录');

  await button(page, '确认导入').click();
  await dialog(page).getByRole('link', { name: '后台任务' }).click();
  await arrives(page, '/Setting/Jobs');
  await sees(row(page, '已完成'), '已导入 5000 行，0 行已存在');
  await button(row(page, '已取消'), '重试').waitFor();
});
