/** What the archive held before codes ignored case, specs had older names, and given dates were kept apart. */
import { expect, test } from 'vitest';
import { useUpgradedCity } from '../../support/released.ts';

const city = useUpgradedCity(`
  insert into station (name, station_code, station_type, division_code, is_valid) values ('一号站', 'S0001', 1, '110105', true);
  insert into institution (name, station_code, division_code, is_valid) values ('检验站', 'J1', '110105', true);
  insert into vendor (vendor_name, needs_review) values ('厂', false);
  insert into spec (name, type_id, medium_id, volume, fill_limit, working_pressure) values ('YSP-10', 1, 1, 23.5, 9.5, 2.1);
  insert into cylinder (barcode, serial_number, spec, volume, fill_limit, next_inspection_date, approval_status, audit_notice,
    station_id, belong_type, division_code, type_id, category, medium_id, vendor_id, is_installed_pressure_retaining_value,
    make_date, last_inspection_date, scrap_date, is_assessed, cylinder_status, black_list, record_time, last_modify_time)
  select barcode, serial, spec, volume, fill_limit, next::date, approval, notice,
    1, 0, '110105', 1, 1, 1, 1, 2, '2024-03-01', '2026-12-01', '2032-03-01', false, 0, false, now(), now()
  from (values
    ('GIVEN', 'a1', 'ｙｓｐ—15型', null, null, '2027-06-01', 3, null),
    ('DERIVED', 'A1', 'YSP-15', 118, 49.5, '2030-12-01', 3, null),
    ('https://host/q/1101/LABEL?lang=en', '3', 'YSP-10', 23.5, 9.5, '2030-12-01', 3, null),
    ('JUNK', '4', null, null, null, '2030-12-01', 2, '翻新瓶')
  ) stored (barcode, serial, spec, volume, fill_limit, next, approval, notice);
  insert into cylinder_change (cylinder_id, field_title, before, after, time) values (4, '气瓶条码', 'REJECTED', 'JUNK', now());
  insert into inspection (cylinder_id, cylinder_barcode, next_inspection_date, institution_id, report_code, division_code,
    inspected_category, inspection_type, inspection_day, last_inspection_date, operation_time, result, state)
  select id, barcode, next_inspection_date, 1, 'R', '110105', 1, 'periodic', '2026-12-05', '2026-12-01', now(), 1, 'effective'
  from cylinder where id <= 2 order by id;
  insert into qiping.audit_log (time, login, user_name, address, action, category, deed, entity, row_id, before, after)
  values (now(), 'i', 'i', '', 'x', 'write', '更正', 'inspection', 2, '{"lastInspectionDate":"2026-11","nextInspectionDate":"2027-06"}',
    '{"lastInspectionDate":"2026-12","nextInspectionDate":"2030-12"}');
  insert into filling_check (cylinder_barcode, guid, station_id, division_code, category, stage, time, passed, source, insert_time)
  values ('given', 'g', 1, '110105', 1, 'before', now(), false, 'device', now())`);
const column = async (query) => (await city.sql(query)).map((row) => Object.values(row)[0]);

test("a next date counts as given if it is before the rule's", async () => {
  for (const table of ['cylinder', 'inspection'])
    expect(await column(`select given_next_date from ${table} where id <= 2 order by id`)).toEqual([
      '2027-06-01',
      null,
    ]);
});

test("an older name gives its limit unless the volume contradicts it, and an administrator's own spec stays", async () => {
  expect(await column('select fill_limit from cylinder order by id')).toEqual([14.9, null, 9.5, null]);
  expect(
    await column(`select other_names from spec where volume = 23.5 and max_tare = 17 order by id`),
  ).toEqual(['YSP-10kg', null]);
});

test('a record joins the cylinder that it missed by case, and an address becomes its code', async () => {
  expect(await column('select cylinder_id from filling_check')).toEqual([1]);
  expect(await column('select barcode from cylinder where id = 3')).toEqual(['LABEL']);
});

test('a rejection is kept under the barcode from before an edit too', async () => {
  expect(await column('select barcode from cylinder_rejection order by 1')).toEqual(['JUNK', 'REJECTED']);
});

test('what needs a person is listed', async () => {
  expect(await column(`select record_label || ': ' || detail from data_issue`)).toEqual(
    expect.arrayContaining([
      'GIVEN: A1, a1',
      'DERIVED: YSP-15, 118 L',
      'DERIVED: 2027-06 → 2030-12',
      'LABEL: https://host/q/1101/LABEL?lang=en',
    ]),
  );
});
