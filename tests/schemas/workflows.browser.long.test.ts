/** Each workflow through the hands of all its roles, to its effect. */
import { map, uniq } from 'lodash-es';
import { describe, expect, test } from 'vitest';
import {
  button,
  choose,
  column,
  dialog,
  fillIn,
  input,
  query,
  row,
  sees,
  start,
  useBrowser,
} from '../support/browser.ts';
import { useCity } from '../support/city.ts';
import { csv, lines } from '../support/ledger.ts';
import { day, month, PARTICULARS, PICTURE, useOffice } from '../support/workflows.ts';
import { A4, printed } from '../support/pdf.ts';
import { fromNow, useScales } from '../support/filling-records.ts';

const city = useCity();
const scales = useScales(city);
const office = useOffice(city);
const browser = useBrowser(city);

/** Opens a page in a tab that is signed in already, as its menu would. */
async function go(page, path) {
  await page.evaluate((address) => {
    history.pushState(null, '', address);
    dispatchEvent(new PopStateEvent('popstate'));
  }, path);
}

async function submit(page, name = '提交') {
  await button(dialog(page), name).click();
  await page.locator('.ant-modal:not(.ant-modal-confirm)').waitFor({ state: 'detached' });
}

async function submitDespite(page, warning) {
  await button(dialog(page), '提交').click();
  await sees(dialog(page), warning);
  await submit(page, '仍然提交');
}

async function act(page, text, action, values) {
  await start(page, text, action);
  await fillIn(dialog(page), values ?? {});
  await submit(page, values ? '提交' : '确定');
}

async function attach(page, label) {
  await input(dialog(page), label).setInputFiles(PICTURE);
  await sees(dialog(page), 'paper.png');
}

const tick = (page, text) => row(page, text).getByRole('checkbox').check();

test('registration: applied for, rejected, resubmitted, approved in bulk, rolled back', async () => {
  await office.set({ auditRegistration: true });
  const station = await browser.open('station', '/Register/CylinderApply');
  await button(station, '申请登记').click();
  await fillIn(dialog(station), {
    气瓶条码: 'FLOW-1',
    出厂编号: 'FLOW-1',
    制造年月: month(-2),
    气瓶规格: 'YSP35.5',
  });
  for (const [label, option] of [
    ['气瓶品种', '液化石油气钢瓶'],
    ['充装介质', '液化石油气'],
    ['制造单位', '河北'],
  ])
    await choose(station, dialog(station), label, option);
  // The form cannot be submitted while its file is on the way.
  await station.route(/Field=documents/, async (route) => {
    await expect.poll(() => button(dialog(station), '提交').isDisabled()).toBe(true);
    await route.continue();
  });
  await attach(station, '证明文件');
  await submit(station);
  await sees(station, '已提交申请');
  await button(station, '知道了').click();
  await city.upload('station', csv(lines('FLOW-', 24)));

  const regulator = await browser.open('district', '/Main');
  await regulator.getByRole('button', { name: /待办/ }).click();
  await regulator.getByRole('menuitem', { name: /气瓶登记审批/ }).click();
  await expect.poll(() => query(regulator)).toEqual({ Waiting: 'true' });
  await go(regulator, '/Register/CylinderApproval?Barcode=FLOW-1');
  await act(regulator, 'FLOW-1', '驳回', { 驳回原因: '照片不清楚' });
  await go(station, '/Register/CylinderApproval?Barcode=FLOW-1');
  await sees(row(station, 'FLOW-1'), '照片不清楚');
  await act(station, 'FLOW-1', '重新提交');
  expect(await scales.refusal('FLOW-1')).toEqual(['noArchive']);

  await go(regulator, '/Register/CylinderApproval?Barcode=FLOW-');
  await tick(regulator, 'FLOW-000024');
  await button(regulator, '选择全部 25 条').click();
  await sees(regulator, '已选 25 条');
  await city.post('station', '/api/samr/Apply/Withdraw', { barcode: 'FLOW-000007' });
  await button(regulator, '批量通过').click();
  await submit(regulator);
  await sees(regulator, '已处理 24 条，1 条未处理');
  await sees(regulator.locator('.refused-rows'), 'FLOW-000007');
  await button(regulator, '知道了').click();
  expect(await scales.refusal('FLOW-1')).toEqual([]);

  await go(regulator, '/Register/AuditRollback?Barcode=FLOW-1');
  await act(regulator, 'FLOW-1', '回退', { 回退原因: '钢印不符' });
  expect(await scales.refusal('FLOW-1')).toEqual(['noArchive']);
});

test('changes: an update, a transfer and a scrapping, and then the whole history', async () => {
  const { barcode } = await office.cylinder();
  const listed = `/GasCylinder/CylinderList?Barcode=${barcode}`;
  const station = await browser.open('station', listed);
  await act(station, barcode, '申请变更', { '空瓶重量(kg)': '17', 原因: '复称' });
  const regulator = await browser.open('city', `/Register/UpdateApply?Barcode=${barcode}`);
  await sees(row(regulator, barcode), '空瓶重量 16.5 → 17');
  await act(regulator, barcode, '通过', {});
  expect((await scales.permit(barcode)).cylinder.tare).toBe(17);

  await start(station, barcode, '申请过户');
  await choose(station, dialog(station), '转入单位', '样板安液化气');
  await submit(station);
  const receiver = await browser.open('station2', `/Register/Transfer?Barcode=${barcode}`);
  await act(receiver, barcode, '接收');
  await go(regulator, `/Register/Transfer?Barcode=${barcode}`);
  await act(regulator, '待审批', '通过', {});
  expect(await scales.refusal(barcode, {}, 'S0002')).toEqual([]);

  await go(receiver, listed);
  await start(receiver, '正常', '申请报废');
  await choose(receiver, dialog(receiver), '消除使用功能的方式', '压扁');
  await fillIn(dialog(receiver), { 处理日期: day(), 原因: '腐蚀' });
  await attach(receiver, '销毁证明');
  await submit(receiver);
  await go(regulator, `/Register/Scrap?Barcode=${barcode}`);
  await act(regulator, '压扁', '通过', {});
  expect(await scales.refusal(barcode, {}, 'S0002')).toEqual(['scrapped']);

  await go(regulator, listed);
  await start(regulator, '液化石油气钢瓶', '查看');
  await regulator.getByRole('tab', { name: '全部经历' }).click();
  await expect
    .poll(async () => uniq(await regulator.locator('.history strong').allTextContents()).sort())
    .toEqual(['建档', '提出申请', '档案变更', '过户'].sort());
});

test('inspection: an institution is bound to a station, and its pass moves the next date', async () => {
  const cylinder = await office.cylinder({ 制造年月: month(-50) }, 'station2');
  const inspector = await browser.open('inspector', '/Register/InspectionBinding');
  await button(inspector, '申请绑定').click();
  await choose(inspector, dialog(inspector), '充装单位', '样板安液化气');
  await submit(inspector);
  await act(
    await browser.open('city', '/Register/InspectionBinding?Waiting=true'),
    '样板安液化气',
    '通过',
    {},
  );

  await go(inspector, '/Register/InspectionManage');
  await button(inspector, '录入').click();
  await fillIn(dialog(inspector), { 气瓶条码: cylinder.barcode, 报告编号: 'FLOW', 检验日期: day() });
  await choose(inspector, dialog(inspector), '检验结论', '合格');
  await dialog(inspector).getByRole('group', { name: '压力试验' }).getByRole('button').click();
  await attach(inspector, '照片');
  await submit(inspector);
  await sees(row(inspector, cylinder.barcode), '压力试验 (水压试验 合格; 气密性试验 合格)');
  await button(row(inspector, cylinder.barcode), '查看照片').click();
  await expect
    .poll(() => inspector.locator('.viewport img').evaluate((image) => image.naturalWidth))
    .toBe(800);
  expect(await scales.refusal(cylinder.barcode, {}, 'S0002')).toEqual([]);
});

test("a vehicle's inspection: inspector, auditor and approver, and a report with their signatures", async () => {
  const vehicle = await office.vehicle(1, { 制造年月: month(-40) });
  const { barcode } = vehicle;
  const inspector = await browser.open('inspector', `/VehicleCylinder/VcInspectionList?Barcode=${barcode}`);
  await button(inspector, '录入').click();
  const seven = [
    '缠绕层检查',
    '金属部分检查',
    '瓶口螺纹检查',
    '无损检测',
    '水压试验',
    '瓶阀检验',
    '气密性试验',
  ];
  await choose(inspector, dialog(inspector), '检验结论', '合格');
  await fillIn(dialog(inspector), {
    ...Object.fromEntries(seven.map((label) => [label, '合格'])),
    气瓶条码: barcode,
    报告编号: 'CY-FLOW',
    检验日期: day(),
  });
  await submit(inspector);
  await act(inspector, barcode, '提交审核');
  await act(await browser.open('auditor', '/VehicleCylinder/VcInspectionAudit'), barcode, '通过', {});
  const approver = await browser.open('approver', '/VehicleCylinder/VcInspectionApproval');
  await act(approver, barcode, '批准', {});
  expect((await office.archive(vehicle)).nextInspectionDate).toBe(month(36));

  await go(approver, '/VehicleCylinder/VcInspectionPrint');
  await go(approver, await row(approver, barcode).getByRole('link', { name: '打印' }).getAttribute('href'));
  await expect
    .poll(() =>
      approver
        .locator('.document-signatures img')
        .evaluateAll((images) => images.filter(({ naturalWidth }) => naturalWidth).length),
    )
    .toBe(3);
  expect(await printed(approver)).toMatchObject([
    {
      size: A4,
      pictures: Array(3).fill('480x240'),
      text: expect.stringMatching(/CY-FLOW.*检验员.*检验审核员.*检验批准人/),
    },
  ]);
});

describe('the certificate', () => {
  test('is applied for, issued, shown to the public, and says when it is cancelled', async () => {
    const vehicle = await office.vehicle();
    const { plateNum } = vehicle;
    const driver = await browser.open('driver', `/VehicleCylinder/VcNotIssued?PlateNum=${plateNum}`);
    await start(driver, plateNum, '申请登记证');
    const { vin, address, securityAdmin, mobilePhone, partyCode } = PARTICULARS;
    await fillIn(dialog(driver), {
      '车辆识别代号（VIN）': vin,
      统一社会信用代码或身份证号: '91350100M000100Y44',
      使用单位地址: address,
      安全管理员: securityAdmin,
      手机号: mobilePhone,
      安装单位: '改装厂',
      监督检验机构: '特检院',
    });
    await attach(driver, '申请材料');
    await button(dialog(driver), '提交').click();
    await sees(dialog(driver), '校验位不符');
    await fillIn(dialog(driver), { 统一社会信用代码或身份证号: partyCode });
    await submitDespite(driver, '与已登记的号码不同');
    const regulator = await browser.open('district', '/VehicleCylinder/VcReview');
    await start(regulator, plateNum, '通过并发证');
    await submitDespite(regulator, '与已登记的号码不同');
    expect(await scales.refusal(vehicle.barcode, {}, 'S0005')).toEqual([]);

    await go(driver, `/VehicleCylinder/VcCertificates?PlateNum=${plateNum}`);
    const link = await row(driver, '瓶31京A').getByRole('link', { name: '打印' }).getAttribute('href');
    await go(driver, link);
    await button(driver, '显示完整信息').click();
    await sees(driver, mobilePhone);
    await go(regulator, `/VehicleCylinder/VcCertificates?PlateNum=${plateNum}`);
    await act(regulator, '瓶31京A', '注销', { 原因: '车辆转让' });
    const passer = await browser.open(null, link);
    await sees(passer, '不再有效');
    expect(map(await printed(passer), 'text')).toEqual([
      expect.stringContaining('已注销'),
      expect.stringMatching(/已注销.*100\*{4}5678|100\*{4}5678.*已注销/),
    ]);
  });

  test.each([
    [1, {}],
    [12, {}],
    [20, { 制造单位: '很长的制造单位名称'.repeat(6), 自编号: 'X'.repeat(30) }],
  ])('prints on two A4 sheets with %i cylinders, and its QR code leads back to it', async (count, cells) => {
    const vehicle = await office.vehicle(count, cells);
    const { registerId, certificateNo } = await office.certify(vehicle);
    const page = await browser.open(null, `/VcApprovalQrcode?k=${registerId}`);
    await sees(page, certificateNo);
    const [face, schedule, ...more] = await printed(page);
    expect([face.size, schedule.size, more, face.code()]).toEqual([A4, A4, [], page.url()]);
    expect(face.text).toMatch(/^(演示数据)?特种设备使用登记证.*登记机关:朝阳区市场监督管理局/);
    expect(schedule.text).toMatch(
      new RegExp(`${map(vehicle.cylinders, 'barcode').join('.*')}.*${vehicle.plateNum}.*手机号`),
    );
    expect(
      await page
        .locator('.sheet')
        .evaluateAll((sheets) => sheets.map((sheet) => sheet.scrollHeight <= sheet.clientHeight)),
    ).toEqual([true, true]);
  });
});

test('insurance: a station insures the cylinders that it ticks, and the insurer underwrites', async () => {
  await city.upload('station', csv(lines('COVER-', 3)));
  const uninsured = '/Register/UninsuredList?Barcode=COVER-';
  const station = await browser.open('station', uninsured);
  for (const barcode of ['COVER-000001', 'COVER-000003']) await tick(station, barcode);
  await button(station, '批量投保').click();
  await choose(station, dialog(station), '保险产品', '基础');
  await fillIn(dialog(station), { 起保日期: day() });
  await button(dialog(station), '试算保费').click();
  await sees(dialog(station), '2 只气瓶，保费合计 6.70 元');
  await submit(station);
  await act(await browser.open('insurer', '/Register/InsuranceApply'), '6.70', '承保', { 保单号: 'FLOW' });
  await station.reload();
  await expect.poll(() => column(station, '气瓶条码')).toEqual(['COVER-000002']);
});

test("a vessel: registered by its regulator, inspected by its institution, and loaded under a filling's rules", async () => {
  const regulator = await browser.open('district', '/PressureVessel/VesselList');
  await button(regulator, '新增').click();
  await fillIn(dialog(regulator), {
    设备代码: 'TANK',
    '公称工作压力(MPa)': '1.6',
    '空载重量(kg)': '20000',
    '最大充装量(kg)': '24000',
    制造年月: month(-14),
  });
  for (const [label, option] of [
    ['设备品种', '汽车罐车'],
    ['使用单位', '示范出租'],
    ['检验机构', '示范气瓶检验'],
    ['充装介质', '液化石油气'],
  ])
    await choose(regulator, dialog(regulator), label, option);
  await submit(regulator);
  await sees(row(regulator, 'TANK'), '已超期');

  const inspector = await browser.open('inspector', '/PressureVessel/VesselInspection');
  await button(inspector, '录入').click();
  await fillIn(dialog(inspector), { 设备代码: 'TANK', 检验日期: day(), 报告编号: 'R' });
  for (const [label, option] of [
    ['检验类别', '年度检查'],
    ['检验结论', '合格'],
  ])
    await choose(inspector, dialog(inspector), label, option);
  await submit(inspector);

  const station = await browser.open('station', '/PressureVessel/VesselFillingList');
  await button(station, '录入').click();
  await fillIn(dialog(station), { 设备代码: 'TANK', 开始时间: fromNow(1), '充后重量(kg)': '44100' });
  await submitDespite(station, '超量');
  await go(regulator, '/PressureVessel/VesselAbnormalFilling?VesselCode=TANK');
  await expect.poll(() => column(regulator, '判定')).toEqual(['超量, 未做充前检查']);
});

test('labels are printed for the ticked cylinders, and their code opens a page that fits a phone', async () => {
  await city.upload('station', csv(lines('LABEL-', 22)));
  const station = await browser.open('station', '/GasCylinder/CylinderList?Barcode=LABEL-&SortField=barcode');
  await tick(station, 'LABEL-000001');
  await button(station, '选择全部 22 条').click();
  await sees(station, '已选 22 条');
  const [labels] = await Promise.all([
    station.context().waitForEvent('page'),
    button(station, '批量打印标签').click(),
  ]);
  await sees(labels, '22 张标签');
  const sheets = await printed(labels);
  const address = sheets[0].code(1 / 3, 1 / 7);
  expect([map(sheets, 'size'), address]).toEqual([[A4, A4], `${city.origin}/q/LABEL-000001`]);

  await station.setViewportSize({ width: 360, height: 640 });
  station.calls.length = 0;
  await station.goto(address);
  expect(await station.getByRole('heading', { level: 1 }).textContent()).toContain('可以使用');
  expect([await station.evaluate('document.documentElement.scrollWidth'), station.calls]).toEqual([
    360,
    ['/q/LABEL-000001'],
  ]);
});

test('a decision’s dialog names its cylinder and shows its photo, and a bulk one names the ticked rows', async () => {
  const barcodes = map(await office.cylinders(2), 'barcode');
  await office.done('station', 'Register/Scrap', 'add', {
    cylinderBarcode: barcodes.join('\n'),
    destroyMethod: (await city.get('station', '/api/forms/Register/Scrap/add')).inputs[1].options[0].value,
    destroyDate: day(),
    reason: '瓶体腐蚀',
    documents: [await office.document()],
  });
  const page = await browser.open('district', '/Register/Scrap');
  for (const action of ['通过', '驳回']) {
    await start(page, barcodes[0], action);
    await sees(dialog(page), ` · ${action}：${barcodes[0]}`);
    await sees(dialog(page), '瓶体腐蚀');
    const photo = dialog(page).getByRole('img', { name: '销毁证明' });
    await expect.poll(() => photo.evaluate((image) => image.naturalWidth)).toBeGreaterThan(0);
    await button(dialog(page), '取消').click();
    await dialog(page).waitFor({ state: 'detached' });
  }
  for (const barcode of barcodes) await tick(page, barcode);
  await button(page, '批量通过').click();
  await sees(dialog(page), barcodes.join(', '));
});
