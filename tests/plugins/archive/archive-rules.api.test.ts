/** Specs and tares, given dates, rejections, and what is told of a cylinder that is overdue or scrapped. */
import { map, sumBy } from 'lodash-es';
import { describe, expect, test } from 'vitest';
import { LIST, PUBLIC_LIST, useCity } from '../../support/city.ts';
import { csv, line } from '../../support/ledger.ts';
import { day, month, useOffice } from '../../support/workflows.ts';

const counting = (source = {}, more = {}) => ({
  kind: 'report',
  title: 'Count',
  source: {
    entity: 'cylinder',
    groupBy: ['category'],
    measures: { total: { title: 'Total', count: '*' } },
    ...source,
  },
  columns: { total: {} },
  ...more,
});
const city = useCity({
  schemas: {
    'pages/GasCylinder/Plain.json': counting(),
    'pages/GasCylinder/Overdue.json': counting({ where: { rule: 'pastInspection' } }),
    'pages/GasCylinder/Everything.json': counting({ closed: true }),
    'pages/GasCylinder/ByStatus.json': counting({ groupBy: ['cylinderStatus'] }),
    'pages/GasCylinder/Scrapped.json': counting({ where: { condition: 'scrapped' } }),
  },
});
const office = useOffice(city);
const { done, refused, archive } = office;
const ARCHIVE = 'GasCylinder/CylinderList';
const INSPECTIONS = 'Register/InspectionManage';
const [APPLY, APPROVAL] = ['Register/CylinderApply', 'Register/CylinderApproval'];

const preview = async (cells) =>
  (await city.upload('station', csv([line('P1', cells)]), { dryRun: true })).body;
const phonePage = async ({ barcode }) => String((await city.call(null, `/q/${barcode}`)).body);
let reports = 0;
const inspect = async ({ barcode }, values) =>
  (
    await done('inspector', INSPECTIONS, 'add', {
      cylinderBarcode: barcode,
      reportCode: `AR${++reports}`,
      result: 1,
      ...values,
    })
  ).id;

describe('a spec', () => {
  test('refuses an implausible tare in a file, a form and an application', async () => {
    for (const cells of [{ '空瓶重量(kg)': 165 }, { '空瓶重量(kg)': 1.65, 气瓶型号: '' }])
      expect((await preview(cells)).rejected).toMatchObject([{ field: 'selfWeight' }]);
    const { id, barcode } = await office.cylinder();
    expect(await refused('city', ARCHIVE, 'edit', { id, selfWeight: 165 })).toMatch(/^400.*12 至 21/);
    expect(await refused('city', ARCHIVE, 'edit', { id, spec: 'YSP118', volume: 118 })).toMatch(
      /^400.*空瓶重量/,
    );
    const change = { cylinderBarcode: barcode, selfWeight: 165, reason: '复称' };
    expect(await refused('station', 'Register/UpdateApply', 'add', change)).toMatch(/^400.*空瓶重量/);
  });

  test('has a tare range and other names that the manager edits', async () => {
    const id = await city.idOf('spec', 'name', 'YSP23.5');
    expect(await refused('admin', 'Setting/Specs', 'edit', { id, maxTare: 5 })).toMatch(/^400/);
    expect(await refused('admin', 'Setting/Specs', 'edit', { id, otherNames: 'ysp15' })).toMatch(/YSP35.5/);
    const cells = { 气瓶型号: '十公斤', '容积(L)': '', '空瓶重量(kg)': 18 };
    const cylinder = await office.cylinder(cells);
    await done('admin', 'Setting/Specs', 'edit', { id, otherNames: 'YSP-10，十公斤', maxTare: 18 });
    expect((await archive(cylinder)).fillLimit).toBe(9.8);
    expect(await preview(cells)).toMatchObject({ accepted: 1 });
  });

  test.each([
    ['YSP-15', 16.5, 'YSP35.5', 14.9],
    ['ｙｓｐ—50型', 47, 'YSP118', 49.5],
    ['YSP5', 7, 'YSP12', 5],
  ])(
    'is known by the older name %s, and that file again is unchanged',
    async (name, tare, spec, fillLimit) => {
      const file = csv([line(`OLD${tare}`, { 气瓶型号: name, '容积(L)': '', '空瓶重量(kg)': tare })]);
      expect((await city.upload('station', file)).body).toEqual({ accepted: 1, unchanged: 0, rejected: [] });
      expect(await archive({ id: await city.idOf('cylinder', 'barcode', `OLD${tare}`) })).toMatchObject({
        spec,
        fillLimit,
      });
      expect((await city.upload('station', file)).body).toMatchObject({ unchanged: 1 });
    },
  );

  test.each([
    [{ 气瓶型号: '' }, 'spec'],
    [{ 气瓶型号: '大瓶' }, 'spec'],
    [{ 设备品种: '钢质无缝气瓶', 充装介质: '氧气', 气瓶型号: '' }, 'nominalWorkingPressure'],
  ])('that gives no limit is warned of: %j', async (cells, field) => {
    expect((await preview({ ...cells, '容积(L)': '' })).warnings).toMatchObject([
      { field, Message: expect.stringContaining('不能充装') },
    ]);
  });
});

describe('a next inspection', () => {
  const correct = (id, values) =>
    done('inspector', INSPECTIONS, 'correct', { id, reason: '录错', ...values });
  const nextOf = async (cylinder) => (await archive(cylinder)).nextInspectionDate;

  test('that the inspector gave outlasts a corrected day, and a derived one follows it', async () => {
    const [given, derived] = await office.cylinders(2);
    const inspectionDay = `${month(-3)}-10`;
    const ids = [
      await inspect(given, { inspectionDay, nextInspectionDate: month(5) }),
      await inspect(derived, { inspectionDay }),
    ];
    for (const id of ids) await correct(id, { inspectionDay: `${month(-1)}-10` });
    expect([await nextOf(given), await nextOf(derived)]).toEqual([month(5), month(47)]);
    await correct(ids[0], { nextInspectionDate: null });
    expect(await nextOf(given)).toBe(month(47));
  });

  test("that was given as the rule's own month is brought forward, and never put back beyond it", async () => {
    const cylinder = await office.cylinder();
    const id = await inspect(cylinder, { inspectionDay: `${month(-3)}-10`, nextInspectionDate: month(45) });
    await correct(id, { inspectionDay: `${month(-5)}-10` });
    expect(await nextOf(cylinder)).toBe(month(43));
    await correct(id, { inspectionDay: `${month(-1)}-10` });
    expect(await nextOf(cylinder)).toBe(month(45));
  });

  test('is told apart in the archive, through edits and changes of the rule', async () => {
    const both = [await office.cylinder({ 下次检验日期: month(36) }), await office.cylinder()];
    const nexts = () => Promise.all(both.map(nextOf));
    for (const { id } of both) await done('city', ARCHIVE, 'edit', { id, makeDate: month(-10) });
    expect(await nexts()).toEqual([month(36), month(38)]);
    const id = await city.idOf('service_rule', 'type_id', 1);
    await done('admin', 'Setting/CylinderTypes', 'edit', { id, inspectionYears: 2 });
    expect(await nexts()).toEqual([month(14), month(14)]);
    await done('admin', 'Setting/CylinderTypes', 'edit', { id, inspectionYears: 4 });
    expect(await nexts()).toEqual([month(36), month(38)]);
  });
});

describe('a rejection', () => {
  async function rejected() {
    await office.set({ auditRegistration: true });
    const cylinder = await office.cylinder();
    await done('district', APPROVAL, 'reject', { id: cylinder.id, auditNotice: '翻新瓶' });
    await office.set({ auditRegistration: false });
    return cylinder;
  }
  async function apply(barcode, serial, login = 'station') {
    await city.upload(login, csv([line(barcode, { 产品编号: serial, 制造年月: month(-12) })]));
    return archive({ id: await city.idOf('cylinder', 'barcode', barcode) });
  }
  const HELD = { approvalStatus: 1, holds: ['reviewed'] };

  test('holds the same barcode or serial number, in any case, after the application was edited to junk', async () => {
    const { id, barcode } = await rejected();
    await done('station', APPLY, 'withdraw', { id });
    await done('station', APPLY, 'edit', { id, barcode: 'JUNK', serialNumber: 'JUNK' });
    expect(await apply(barcode.toLowerCase(), 'ANOTHER')).toMatchObject(HELD);
    expect(await apply('NEWTAG', barcode.toLowerCase(), 'station2')).toMatchObject(HELD);
    expect(await apply('UNRELATED', 'UNRELATED')).toMatchObject({ approvalStatus: 3 });
  });

  test('holds another application that is edited into the discarded one', async () => {
    const { id, barcode } = await rejected();
    await done('district', APPLY, 'discard', { id });
    await office.set({ auditRegistration: true });
    const other = await office.cylinder();
    await office.set({ auditRegistration: false });
    await done('station', APPLY, 'withdraw', { id: other.id });
    await done('station', APPLY, 'edit', { id: other.id, serialNumber: barcode });
    await done('station', APPLY, 'resubmit', { id: other.id });
    expect(await archive(other)).toMatchObject(HELD);
  });
});

describe('what is told', () => {
  test("an overdue cylinder's public row and phone page say so in words", async () => {
    const cylinder = await office.cylinder({ 制造年月: month(-60) });
    const { list } = await city.get(null, PUBLIC_LIST, { Barcode: cylinder.barcode });
    expect(list).toMatchObject([{ cylinderStatus: 0, displayStatus: 'overdueUninspected' }]);
    const { columns } = await city.get(null, '/api/pages/Public/PublicSearch');
    expect(
      map(
        columns.filter(({ title, display }) => display && title === '气瓶状态'),
        'name',
      ),
    ).toEqual(['displayStatus']);
    expect(await phonePage(cylinder)).toContain('<dd>超期未检</dd>');

    await city.sql('update cylinder set cylinder_status = 7 where id = $1', cylinder.id);
    const stopped = await city.get(null, PUBLIC_LIST, { Barcode: cylinder.barcode });
    expect(stopped.list).toMatchObject([{ displayStatus: 'stopped', condition: 'overdueUninspected' }]);
    expect(columns).toContainEqual(expect.objectContaining({ name: 'condition', display: true }));
  });

  test("a condemned cylinder's phone page has no pass and no future date", async () => {
    const cylinder = await office.cylinder();
    await inspect(cylinder, { inspectionDay: day() });
    await inspect(cylinder, { inspectionDay: day(-40), result: -1, scrapSentencedReason: '腐蚀' });
    const page = await phonePage(cylinder);
    expect(page).toContain('判废');
    for (const text of ['<dd>合格', month(48), month(84)]) expect(page).not.toContain(text);
    const detail = await city.get(null, '/api/samr/Cylinder/queryBaseInfoById', { Id: cylinder.id });
    expect(detail).toMatchObject({ cylinderStatus: 2, nextInspectionDate: null, scrapDate: null });
  });

  test('scrapped and deleted cylinders are neither overdue nor in date', async () => {
    const cylinders = await office.cylinders(4, { 制造年月: month(-60), 备注: 'expiry' });
    for (const [index, status] of [0, 7, 2, 8].entries())
      await city.sql('update cylinder set cylinder_status = $1 where id = $2', status, cylinders[index].id);
    const found = async (IsExpiry) =>
      map(
        (await city.get('station', LIST, { CylinderRemark: 'expiry', IsExpiry })).list,
        'cylinderStatus',
      ).sort();
    expect([await found(1), await found(0)]).toEqual([[0, 7], []]);
  });

  test.each([
    ['Plain', 'cylinder_status in (0, 7, 9, 10)'],
    ['Overdue', `cylinder_status in (0, 7, 9, 10) and next_inspection_date < '${month()}-01'`],
    ['Everything', 'true'],
    ['ByStatus', 'true'],
    ['Scrapped', 'cylinder_status = 2'],
  ])('the new page %s counts the cylinders where %s', async (page, where) => {
    const [{ count }] = await city.sql(
      `select count(*) from cylinder where approval_status = 3 and ${where}`,
    );
    expect(sumBy((await city.get('admin', `/api/data/GasCylinder/${page}`)).list, 'total')).toBe(count);
  });
});
