/** Two people are not one because they share a name, and a document keeps what it was signed with. */
import { map } from 'lodash-es';
import { describe, expect, test } from 'vitest';
import { isIdentityCard } from '../../../plugins/china/identifiers.ts';
import { useCity } from '../../support/city.ts';
import { csv, line } from '../../support/ledger.ts';
import { day, month, PARTICULARS, SEVEN, useOffice } from '../../support/workflows.ts';

const city = useCity();
const office = useOffice(city);
const { done, refused } = office;

const VEHICLES = 'VehicleCylinder/CylinderList';
const APPLY = 'VehicleCylinder/VcCertApplication';
const UPDATE = 'Register/UpdateApply';

let serial = 0;

function identityNumber() {
  const start = `11010519800101${String(++serial).padStart(3, '0')}`;
  return [...'0123456789X'].map((last) => start + last).find(isIdentityCard);
}

function vehicleLine(name, code = '') {
  const number = String(++serial).padStart(5, '0');
  return line(`U${number}`, {
    设备品种: '车用压缩天然气气瓶',
    充装介质: '压缩天然气',
    制造年月: month(-12),
    气瓶型号: 'CNP20-80-325',
    '容积(L)': 80,
    '空瓶重量(kg)': '',
    公称工作压力: 20,
    车牌号: `京U${number}`,
    使用单位: name,
    身份证号: code,
  });
}

const stored = async (barcode) =>
  (
    await city.sql(
      `select cylinder.id, barcode, plate_num as "plateNum", department_id as unit, cylinder.division_code as division,
        department.party_code as code, address
      from cylinder left join department on department.id = department_id where barcode = $1`,
      barcode,
    )
  )[0];

const upload = async (login, rows, params) => (await city.upload(login, csv(rows), params)).body;

async function imported(login, name, code) {
  const row = vehicleLine(name, code);
  expect(await upload(login, [row])).toMatchObject({ accepted: 1 });
  return stored(row.气瓶条码);
}

async function certify(login, { plateNum, barcode }, more) {
  const documents = [await office.document()];
  const { id } = await done(login, APPLY, 'add', { ...PARTICULARS, plateNum, documents, ...more });
  await done('city', 'VehicleCylinder/VcReview', 'approve', { id });
  return stored(barcode);
}

describe('a name alone', () => {
  test('means one person at each station, in that station’s district', async () => {
    const [first, second, again] = [
      await imported('station', '张伟'),
      await imported('station2', '张伟'),
      await imported('station', '张 伟'),
    ];
    expect([first.division, second.division]).toEqual(['110105', '110108']);
    expect(second.unit).not.toBe(first.unit);
    expect(again.unit).toBe(first.unit);

    const [mine, theirs] = [identityNumber(), identityNumber()];
    await certify('station', first, { partyCode: mine, address: '一号路' });
    expect(await certify('station2', second, { partyCode: theirs, address: '二号路' })).toMatchObject({
      code: theirs,
    });
    expect(await stored(first.barcode)).toMatchObject({ code: mine, address: '一号路' });
  });

  test('is refused where the station has two people of that name, also within one file', async () => {
    const rows = [
      vehicleLine('李娜'),
      vehicleLine('李娜', identityNumber()),
      vehicleLine('李娜', identityNumber()),
    ];
    const reply = await upload('station', rows);
    expect(reply.accepted).toBe(2);
    expect(JSON.stringify(reply)).toContain('有几个使用单位都叫');
    expect((await stored(rows[1].气瓶条码)).unit).not.toBe((await stored(rows[2].气瓶条码)).unit);
    expect(await upload('station', rows.slice(1))).toMatchObject({ accepted: 0, unchanged: 2 });
  });

  test('does not give a vessel to a station’s customer', async () => {
    const { unit } = await imported('station', '王芳');
    const { id } = await done('district', 'PressureVessel/VesselList', 'add', {
      vesselCode: 'NAMESAKE',
      kind: (await city.sql('select kind from vessel'))[0].kind,
      departmentId: '王芳',
      mediumId: 1,
      workingPressure: 1.6,
      makeDate: month(-3),
    });
    expect((await city.sql('select department_id from vessel where id = $1', id))[0].department_id).not.toBe(
      unit,
    );
  });

  test('adds no unit in a preview', async () => {
    const reply = await upload('station', [vehicleLine('只是预览')], { dryRun: true });
    expect(JSON.stringify(reply)).toContain('只是预览');
    expect(await city.sql(`select from department where name = '只是预览'`)).toEqual([]);
  });
});

describe('a number', () => {
  test('finds its unit from any station, which can then use the name', async () => {
    const code = identityNumber();
    const bare = await imported('station', '刘洋');
    const all = [
      await imported('station', '刘洋', code),
      await imported('station2', '刘洋', code.toLowerCase()),
      await imported('station2', '刘洋'),
    ];
    for (const each of all) expect(each).toMatchObject({ unit: bare.unit, division: '110105', code });
  });

  test('under another person’s name is refused, without telling that name', async () => {
    const code = identityNumber();
    await imported('station', '陈静', code);
    const reply = await upload('station2', [vehicleLine('赵磊', code)]);
    expect(reply.accepted).toBe(0);
    expect(JSON.stringify(reply)).toContain('另一个名称');
    expect(JSON.stringify(reply)).not.toContain('陈静');
  });

  test('on a certificate parts namesakes, and leaves the first one’s details alone', async () => {
    const [first, second] = [await imported('station', '杨勇'), await imported('station', '杨勇')];
    const [mine, theirs] = [identityNumber(), identityNumber()];
    await certify('station', first, { partyCode: mine, address: '一号路' });
    const parted = await certify('station', second, { partyCode: theirs, address: '二号路' });
    expect(parted).toMatchObject({ code: theirs, address: '二号路' });
    expect(await stored(first.barcode)).toMatchObject({ unit: first.unit, code: mine, address: '一号路' });
  });

  test('on a certificate cannot be a stranger’s', async () => {
    const code = identityNumber();
    await imported('station2', '孙丽', code);
    const form = { ...PARTICULARS, partyCode: code, documents: [await office.document()] };
    const [own, drivers] = [await imported('station', '周杰'), await office.vehicle()];
    expect(await refused('station', APPLY, 'add', { ...form, plateNum: own.plateNum })).toMatch(
      /^400.*另一个名称/,
    );
    expect(await refused('driver', APPLY, 'add', { ...form, plateNum: drivers.plateNum })).toMatch(
      /^400.*另一个使用单位/,
    );
  });

  test('in a change application or a regulator’s form gives the vehicle to a namesake', async () => {
    const first = await imported('station', '吴敏', identityNumber());
    const [sold, mistaken] = [await imported('station', '吴敏'), await imported('station', '吴敏')];
    const partyCode = identityNumber();
    const { id } = await done('station', UPDATE, 'add', {
      cylinderBarcode: sold.barcode,
      departmentId: '吴敏',
      partyCode,
      reason: '转让',
    });
    expect((await stored(sold.barcode)).unit).toBe(first.unit);
    await done('district', UPDATE, 'approve', { id });
    await done('district', VEHICLES, 'edit', { id: mistaken.id, partyCode });
    const moved = [await stored(sold.barcode), await stored(mistaken.barcode)];
    expect(map(moved, 'code')).toEqual([partyCode, partyCode]);
    expect(moved[0].unit).toBe(moved[1].unit);
    expect((await stored(first.barcode)).code).toBe(first.code);
  });

  test('is corrected by the regulator, who can also move the unit with its vehicles', async () => {
    const [{ unit, barcode }, other] = [
      await imported('station', '郑强'),
      await imported('station', '冯涛', identityNumber()),
    ];
    const page = 'VehicleCylinder/VcUserUnits';
    expect(await refused('city', page, 'edit', { id: unit, partyCode: other.code })).toMatch(/^409/);
    const partyCode = identityNumber();
    await done('city', page, 'edit', { id: unit, partyCode, divisionCode: '110108' });
    expect(await stored(barcode)).toMatchObject({ code: partyCode, division: '110108' });
  });
});

test('vessels move to another division with their user unit', async () => {
  const [{ id }] = await city.sql(`select department_id as id from vessel where division_code <> '110108'`);
  await done('city', 'VehicleCylinder/VcUserUnits', 'edit', { id, divisionCode: '110108' });
  expect(await city.sql('select distinct division_code from vessel where department_id = $1', id)).toEqual([
    { division_code: '110108' },
  ]);
});

test('a signed report keeps the values that it was signed with, and a returned one takes the present ones', async () => {
  const vehicle = await office.vehicle(1, { 使用单位: '' });
  const list = 'VehicleCylinder/VcInspectionList';
  const { id } = await done('inspector', list, 'add', {
    ...SEVEN,
    cylinderBarcode: vehicle.barcode,
    reportCode: 'KEPT',
    inspectionDay: day(),
    result: 1,
  });
  const printed = () => city.get('city', '/swagger/CylinderInspectionRecord/printDetail', { Id: id });
  await done('inspector', list, 'submit', { id });
  await done('auditor', 'VehicleCylinder/VcInspectionAudit', 'return', { id, opinion: '编号有误' });
  await done('district', VEHICLES, 'edit', { id: vehicle.id, serialNumber: 'RIGHT' });
  await done('inspector', list, 'submit', { id });
  await done('auditor', 'VehicleCylinder/VcInspectionAudit', 'examine', { id });
  await done('approver', 'VehicleCylinder/VcInspectionApproval', 'sign', { id });
  const signed = await printed();
  expect(signed).toMatchObject({ serialNumber: 'RIGHT', plateNum: vehicle.plateNum });

  await done('district', VEHICLES, 'edit', {
    id: vehicle.id,
    serialNumber: 'LATER',
    plateNum: '京Q00001',
    departmentId: '后来的车主',
    vendorId: '后来的厂',
    makeDate: month(-11),
  });
  await city.sql(`update institution set name = name || '（改名）'`);
  expect(await printed()).toEqual(signed);
});
