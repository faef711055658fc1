/** Each lifecycle of joint supervision through the hands of all its roles, to its effect. */
import { expect, test } from 'vitest';
import {
  button,
  choose,
  column,
  dialog,
  downloaded,
  fillIn,
  input,
  row,
  sees,
  select,
  start,
  useBrowser,
} from '../../support/browser.ts';
import { useCity } from '../../support/city.ts';
import { day, PDF } from '../../support/workflows.ts';

const city = useCity();
const browser = useBrowser(city);

const open = (login, page) => browser.open(login, `/Regulatory/${page}`);

/** Opens a page afresh in a tab that is signed in already, as its menu would. */
async function go(page, address) {
  for (const path of ['/Main', `/Regulatory/${address}`]) {
    await page.evaluate((to) => {
      history.pushState(null, '', to);
      dispatchEvent(new PopStateEvent('popstate'));
    }, path);
    await page
      .locator('main table')
      .first()
      .waitFor({ state: path === '/Main' ? 'detached' : 'visible' });
  }
}

async function submit(page, values = {}, name = '提交') {
  await fillIn(dialog(page), values);
  await button(dialog(page), name).click();
  await page.locator('.ant-modal').waitFor({ state: 'detached' });
}

async function act(page, text, action, values) {
  await start(page, text, action);
  await submit(page, values, values ? '提交' : '确定');
}

async function failOnly(page, item) {
  await dialog(page).getByRole('group', { name: item }).getByLabel('不符合').check();
  await button(dialog(page), '其余填“符合”').click();
}

test('a checklist is set up and checked against; the station rectifies, is sent back, and is accepted', async () => {
  const regulator = await open('district', 'InspectionConfig');
  await button(regulator, '新增').click();
  await submit(regulator, { 检查类别: '节前检查', 检查项: '灭火器在有效期内\n通道畅通\n值班人员在岗' });
  await sees(row(regulator, '节前检查'), '朝阳区');
  expect(await button(row(regulator, '日常监督检查'), '编辑').count()).toBe(0);

  await go(regulator, 'CheckInfo');
  await button(regulator, '开始检查').click();
  await choose(regulator, dialog(regulator), '充装单位', '示范安液化气');
  await choose(regulator, dialog(regulator), '检查类别', '节前检查');
  await submit(regulator);
  await start(regulator, '节前检查', '录入结果');
  await failOnly(regulator, '通道畅通');
  await submit(regulator);
  await sees(row(regulator, '节前检查'), '通道畅通');
  await act(regulator, '节前检查', '责令整改', { 整改期限: day(7), 整改要求: '清理通道' });
  await sees(row(regulator, '节前检查'), '待整改');

  const station = await browser.open('station', '/Main');
  await station.getByRole('button', { name: /待办/ }).click();
  await station.getByRole('menuitem', { name: /^监督检查/ }).click();
  await act(station, '节前检查', '报告整改', { 整改情况: '已清理一半' });
  await go(regulator, 'CheckInfo');
  await act(regulator, '节前检查', '退回整改', { 整改期限: day(9), 退回原因: '须全部清理' });
  await go(station, 'CheckInfo');
  await start(station, '节前检查', '报告整改');
  await sees(dialog(station), '须全部清理');
  await submit(station, { 整改情况: '已全部清理' });
  await go(regulator, 'CheckInfo');
  await act(regulator, '节前检查', '验收通过', {});
  await sees(row(regulator, '节前检查'), '整改完成');
  await start(regulator, '节前检查', '查看');
  await sees(dialog(regulator), '值班人员在岗');
  await regulator.getByRole('tab', { name: '办理记录' }).click();
  await sees(dialog(regulator), '已清理一半');
});

test('a station inspects itself and sends its yearly return; its regulator sees what was missed, and audits', async () => {
  await city.sql(
    `update self_inspection set state = 'due', time = null where station_id = 2 and period_end = $1`,
    day(-3),
  );
  const station = await open('station2', 'SelfInspection?Standing=due');
  await start(station, '日管控', '填报');
  await failOnly(station, '衡器已校零');
  await button(dialog(station), '提交').click();
  await sees(dialog(station), '处理措施：有不符合项时必须填写');
  await submit(station, { 处理措施: '已重新校零' });
  await expect.poll(async () => (await column(station, '自查类别')).sort()).toEqual(['周排查', '月调度']);

  const regulator = await open('city', 'SelfInspection?StationId=2');
  await sees(row(regulator, '已重新校零'), '已自查');
  await go(regulator, 'SelfInspection?StationId=2&Standing=missed');
  await expect.poll(() => column(regulator, '截止日期')).toContain(day(-3));

  const year = String(Number(day().slice(0, 4)) - 2);
  await go(station, 'AnnualAudit');
  await button(station, '报送年报').click();
  await submit(station, {
    年度: year,
    作业人员数: '12',
    持证人员数: '10',
    事故起数: '0',
    年度工作总结: '平稳',
  });
  await go(regulator, `AnnualAudit?Year=${year}`);
  await act(regulator, year, '驳回', { 驳回原因: '有人无证' });
  await go(station, `AnnualAudit?Year=${year}`);
  await act(station, '有人无证', '编辑', { 持证人员数: '12' });
  await act(station, year, '重新提交');
  await go(regulator, 'AnnualAudit');
  await act(regulator, year, '通过', {});
  await sees(row(regulator, year), '已通过');
});

test('a project’s task goes to a station, whose reply completes it', async () => {
  const regulator = await open('city', 'SuperviseProjects');
  await button(regulator, '立项').click();
  await submit(regulator, { 项目名称: '冬季保供', 办理期限: day(20), 工作要求: '报送库存' });
  await start(regulator, '冬季保供', '下达任务');
  await choose(regulator, dialog(regulator), '充装单位', '示范安液化气');
  await submit(regulator);

  const station = await open('station', 'SuperviseTasks?Waiting=true');
  await act(station, '冬季保供', '答复', { 答复: '库存 300 只' });
  await go(regulator, 'SuperviseTasks');
  await act(regulator, '库存 300 只', '验收通过', {});
  await go(regulator, 'SuperviseProjects');
  await act(regulator, '冬季保供', '办结', { 结论: '库存充足' });
  await sees(row(regulator, '冬季保供'), '已办结');
  expect((await column(regulator, '进度(%)'))[0]).toBe('100');
});

test('a deposit is taken, refunded in part, reconciled by the bank, and counted', async () => {
  const balance = async () =>
    (await city.row('bank', 'Regulatory/DepositSummary', {}, { StationId: 1 })).balance;
  const expected = ((await balance()) + 100.05).toFixed(2);
  const station = await open('station', 'Deposit');
  await button(station, '收取押金').click();
  await submit(station, { 押金单号: 'SK-1', 用户姓名: '王示民', '押金(¥)': '150.15' });
  await start(station, 'SK-1', '退还');
  await fillIn(dialog(station), { '退还金额(¥)': '150.16' });
  await button(dialog(station), '提交').click();
  await sees(dialog(station), '不能超过押金余额 150.15 元');
  await submit(station, { '退还金额(¥)': '50.1' });

  const bank = await browser.open(null, '/Login');
  await browser.signIn(bank, 'bank');
  await act(bank, 'SK-1', '对账一致', { '银行账面余额(¥)': '100.05', 银行流水号: 'B-77' });
  await sees(row(bank, 'B-77'), '对账一致');
  expect(await bank.locator('main thead').textContent()).not.toMatch(/用户姓名|联系电话/);
  await go(bank, 'DepositSummary');
  await sees(row(bank, '示范安液化气'), expected);
});

test('a regulator uploads a law that a station downloads; the station’s feedback is answered and deleted', async () => {
  const regulator = await open('district', 'LawsFile');
  await button(regulator, '上传文件').click();
  await choose(regulator, dialog(regulator), '文件类别', '通知文件');
  await input(dialog(regulator), '文件').setInputFiles({
    name: 'law.pdf',
    mimeType: 'application/pdf',
    buffer: PDF,
  });
  await sees(dialog(regulator), 'law.pdf');
  await submit(regulator, { 文件名称: '冬季安全通知', 制定机关: '区局', 施行日期: day() });
  const station = await open('station', 'LawsFile');
  await button(row(station, '冬季安全通知'), '查看文件').click();
  expect((await downloaded(station, () => dialog(station).getByRole('link').click())).content).toEqual(PDF);
  await station.keyboard.press('Escape');

  await button(station, '一号站档案员').click();
  await station.getByRole('menuitem', { name: '我的反馈' }).click();
  await input(station, '反馈内容').fill('<b>字太小</b>');
  await button(station, '发送反馈').click();
  await sees(station.getByRole('article').first(), '<b>字太小</b>');
  await go(regulator, 'Feedback');
  await act(regulator, '字太小', '答复', { 答复: '可以放大浏览器' });
  await station.reload();
  await sees(station, '可以放大浏览器');
  await act(regulator, '字太小', '删除');
  await station.reload();
  await sees(station, '导入台账');
  expect(await station.getByText('字太小').count()).toBe(0);
});

test('a complaint from another district shows no id for its station, and is forwarded with its rounds', async () => {
  const PAGE = 'Regulatory/Complaints';
  const { id, complaintNo, handlerName } = await city.row('city', PAGE, { state: 'assigned', stationId: 2 });
  await city.act('station2', PAGE, 'report', { id, report: '已上门复称，分量足够。'.repeat(6) });
  await city.act('city', PAGE, 'forward', { id, divisionCode: '110105' });
  await city.act('district', PAGE, 'accept', { id });
  await city.act('city', PAGE, 'assign', { id, dueDay: day(3) });
  const page = await open('district', 'Complaints?StationId=2');
  await sees(select(page, '产权单位'), '不在可选范围内');
  await start(page, complaintNo, '登记问题');
  await sees(dialog(page), '充装单位不在您的权限范围内');
  expect(await select(dialog(page), '充装单位').textContent()).toBe('');
  await button(dialog(page), '取消').click();
  await start(page, complaintNo, '交办');
  await sees(select(dialog(page), '承办单位'), handlerName);
  await button(dialog(page), '取消').click();
  await start(page, complaintNo, '查看');
  await page.getByRole('tab', { name: '办理记录' }).click();
  await sees(dialog(page), '已上门复称');
  await page.keyboard.press('Escape');
  await start(page, complaintNo, '移送');
  await select(dialog(page), '管辖地区').click();
  await input(dialog(page), '管辖地区').fill('海淀');
  await page.getByRole('menuitemcheckbox', { name: /海淀区/ }).click();
  await submit(page);
  expect((await city.row('city', PAGE, { id })).divisionName).toBe('海淀区');
});
