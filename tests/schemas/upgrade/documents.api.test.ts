/** Stored reports and policies get back the values that they were signed with, and doubtful user units are listed. */
import { map } from 'lodash-es';
import { expect, test } from 'vitest';
import { useUpgradedCity } from '../../support/released.ts';

const city = useUpgradedCity(`
  insert into qiping.account (login_code, user_name, role, kind, is_valid, is_deleted) values ('admin', '管理员', 'manager', 'manager', true, false);
  insert into station (name, station_code, station_type, division_code, is_valid, shows_owner, shows_maker, shows_codes,
    shows_vehicle, shows_fillings, shows_inspections, shows_insurance, shows_pictures)
  select name, name, 3, code, true, true, true, true, true, true, true, true, true
  from (values ('一号站', '110105'), ('二号站', '110108')) given (name, code);
  insert into institution (name, station_code, division_code, is_valid) values ('新名检验站', 'J1', '110105', true);
  insert into vendor (vendor_name, needs_review) values ('厂', false);
  insert into department (name, division_code, needs_review) values ('张伟', '110105', true), ('李娜', '110108', true);
  insert into department (name, division_code, needs_review, party_code)
    values ('车队', '110105', true, 'SAME'), ('车队简称', '110108', true, 'SAME');
  insert into certificate (state, plate_num, department_id, use_company_name, station_id, division_code, vin, party_code, address,
    security_admin, mobile_phone, construction_company, supervision_org)
  select 3, '京B0000' || station, 3, '车队', station, '110105', 'V', 'SAME', '-', '-', '-', '-', '-' from generate_series(1, 2) station;
  insert into cylinder (barcode, station_id, department_id, plate_num, serial_number, spec, belong_type, division_code, type_id,
    category, medium_id, vendor_id, is_installed_pressure_retaining_value, make_date, next_inspection_date, scrap_date, is_assessed,
    cylinder_status, black_list, approval_status, record_time, last_modify_time)
  select barcode, station, unit, plate, 'NOW', 'NEW-SPEC', 0, '110105', 5, 3, 13, 1, 2, '2005-03-01', '2020-03-01', '2020-03-01', false,
    0, false, 3, now(), now()
  from (values ('A', 1, 1, '京A00001'), ('B', 2, 1, '京A00002'), ('C', 2, 2, '京A00003'),
    ('D', 1, 3, '京B00001'), ('E', 2, 3, '京B00002')) given (barcode, station, unit, plate);
  insert into inspection (cylinder_barcode, cylinder_id, report_code, division_code, inspected_category, institution_id,
    inspection_type, inspection_day, last_inspection_date, operation_time, result, state, inspector_time)
  values ('C', 3, 'R1', '110105', 3, 1, 'periodic', '2017-03-09', '2017-03-01', '2017-03-09', 1, 'effective', '2017-03-09');
  insert into cylinder_change (cylinder_id, field_title, before, after, time) values
    (3, '出厂编号', 'TYPO', 'SIGNED', '2016-01-01'), (3, '出厂编号', 'SIGNED', 'NEXT', '2018-01-01'), (3, '出厂编号', 'NEXT', 'NOW', '2019-01-01'),
    (3, '车牌号', null, '京A00003', '2018-01-01'), (3, '使用单位', '王芳', '李娜', '2018-01-01'),
    (3, '制造年月', '2005-01', '2005-03', '2018-01-01'), (3, '气瓶规格', 'OLD-SPEC', 'NEW-SPEC', now());
  insert into qiping.audit_log (time, login, user_name, address, action, category, deed, entity, row_id, before)
  values ('2018-01-01', 'admin', '', '', 'edit', 'write', '编辑', 'institution', 1, '{"name": "旧名检验站"}');
  insert into insurer (name) values ('保险公司');
  insert into insurance_product (name, insurer_id, cover_amount, is_valid) values ('责任险', 1, 1000, true);
  insert into policy (state, application_no, policy_no, station_id, product_id, start_date, months, expiry, barcodes, cover_amount,
    premium, apply_time, audit_time)
  values (3, 'TB1', 'P1', 1, 1, current_date - 9, 12, current_date + 300, 'C', 1000, 5, now() - interval '9 days', now() - interval '9 days');
  insert into coverage (cylinder_id, policy_id, premium) values (3, 1, 5)`);

test('a signed report gets its values back from the history', async () =>
  expect(await city.get('admin', '/swagger/CylinderInspectionRecord/printDetail', { Id: 1 })).toMatchObject({
    serialNumber: 'SIGNED',
    plateNum: '-',
    departmentName: '王芳',
    makeDate: '2005-01',
    stationName: '旧名检验站',
    vendorName: '厂',
  }));

test('a policy keeps its cylinder as it was insured, and its new owner can see it', async () =>
  expect(await city.sql('select insured_barcode, spec, holder_id from coverage')).toEqual([
    { insured_barcode: 'C', spec: 'OLD-SPEC', holder_id: 2 },
  ]));

test('a user unit that two stations named is listed in both districts, and stays with the first', async () => {
  const issues = await city.sql(
    `select record_label, division_code, detail from data_issue where problem like '%同名%' order by id`,
  );
  const listed = { record_label: '张伟', detail: '一号站 京A00001 (1); 二号站 京A00002 (1)' };
  expect(issues).toEqual([
    { ...listed, division_code: '110105' },
    { ...listed, division_code: '110108' },
  ]);
  expect(map(await city.sql('select station_id from department order by id'), 'station_id')).toEqual([
    1,
    2,
    1,
    null,
  ]);
});

test('a fleet that two stations certified with one number stays known to both', async () =>
  expect(await city.sql('select barcode, party_code from cylinder where party_code is not null')).toEqual([
    { barcode: 'E', party_code: 'SAME' },
  ]));

test('user units that share a number are listed', async () =>
  expect(
    map(
      await city.sql(`select record_label from data_issue where problem like '%号码与%' order by id`),
      'record_label',
    ),
  ).toEqual(['车队', '车队简称']));

test('a policy over a cylinder that was past its service life is listed', async () =>
  expect(await city.sql(`select record_label, detail from data_issue where entity = 'policy'`)).toEqual([
    { record_label: 'P1', detail: 'C' },
  ]));
