/**
 * From forged records to a closed problem, through the hands of a regulator and a station.
 *
 * @module-tag scenario
 */
import { times } from 'lodash-es';
import { expect, test } from 'vitest';
import { formatInstant } from '../../../engine/schema/calendar.ts';
import { button, dialog, fillIn, input, row, sees, useBrowser } from '../../support/browser.ts';
import { useCity } from '../../support/city.ts';
import { PICTURE } from '../../support/workflows.ts';
import { filled, useScales } from '../../support/filling-records.ts';

const city = useCity();
const scales = useScales(city);
const browser = useBrowser(city);

async function submit(page, name = '提交') {
  await button(dialog(page), name).click();
  await page.locator('.ant-modal:not(.ant-modal-confirm)').waitFor({ state: 'detached' });
}

async function act(page, text, action, values) {
  await button(row(page, text), action).click();
  await fillIn(dialog(page), values ?? {});
  await submit(page, values ? '提交' : '确定');
}

test('a warning is raised, read, confirmed and filed; its problem is rectified, sent back and closed', async () => {
  const noon = Date.parse(`${formatInstant(new Date(Date.now() - 86_400_000)).slice(0, 10)}T12:00:01+08:00`);
  await scales.fillings(
    times(7, (index) =>
      filled(`HASTY-${index}`, formatInstant(new Date(noon + index * 5000)), { balance: 'X9' }),
    ),
  );
  const regulator = await browser.open('city', '/DataAnalysis/AiWarning');
  await button(regulator, '立即分析').click();
  await submit(regulator, '确定');
  await sees(regulator, '新增预警 1 条');
  await button(regulator, '知道了').click();

  await button(row(regulator, 'X9'), '查看').click();
  await sees(dialog(regulator), '流速超过设备的能力');
  expect(await dialog(regulator).getByRole('tab').allTextContents()).toEqual(['预警依据', '充装记录']);
  await dialog(regulator).getByRole('tab', { name: '充装记录' }).click();
  await sees(dialog(regulator), 'HASTY-5');
  await regulator.keyboard.press('Escape');
  await dialog(regulator).waitFor({ state: 'hidden' });
  await act(regulator, 'X9', '确认', { 核实情况: '监控中没有这些气瓶' });
  await act(regulator, 'X9', '转为问题');
  await sees(row(regulator, 'X9'), '已转问题');
  expect(await button(row(regulator, 'X9'), '转为问题').count()).toBe(0);

  const station = await browser.open('station', '/Regulatory/ProblemRecord');
  await act(station, 'X9', '报告整改', { 整改情况: '已批评教育' });
  await regulator.goto(`${city.origin}/Regulatory/ProblemRecord`);
  await sees(regulator, '待复查');
  await act(regulator, 'X9', '退回', { 复查意见: '请提交秤的检定证书' });

  await station.reload();
  await button(row(station, 'X9'), '报告整改').click();
  await sees(dialog(station), '请提交秤的检定证书');
  await fillIn(dialog(station), { 整改情况: '已重新检定' });
  await input(dialog(station), '整改材料').setInputFiles(PICTURE);
  await sees(dialog(station), 'paper.png');
  await submit(station);

  await regulator.reload();
  await act(regulator, 'X9', '销号', { 复查意见: '合格' });
  await sees(row(regulator, 'X9'), '已销号');
});
