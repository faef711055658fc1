/** Explanations, licences and readings that were stored before they were checked. */
import { map } from 'lodash-es';
import { expect, test } from 'vitest';
import { useUpgradedCity } from '../../support/released.ts';

const city = useUpgradedCity(`
  insert into station (name, station_code, station_type, division_code, is_valid, medium, shows_owner, shows_maker, shows_codes,
    shows_vehicle, shows_fillings, shows_inspections, shows_insurance, shows_pictures)
  select code, code, 1, '110105', true, medium, true, true, true, true, true, true, true, true
  from (values ('S1', 'lpg，氧气'), ('S2', '见许可证'), ('S3', null)) given (code, medium);
  insert into qiping.account (login_code, user_name, role, kind, is_valid, is_deleted) values ('clerk', '档案员', 'station', 'station', true, false);
  insert into filling (cylinder_barcode, filling_guid, station_id, division_code, category, begin_time, insert_time, state,
    explanation, explain_time, audit_opinion, audit_time, net_weight, filling_weight, fill_limit)
  select code, code, 1, '110105', 1, '2026-03-10T09:00+08', now(), state, explanation, explained, opinion, audited, net, amount, 14.9
  from (values
    ('TWICE', 'explained', '第二次', now(), null, null::timestamptz, 14, 14),
    ('UNLOGGED', 'rejected', '说明', now(), '不予采纳', now(), 14, 14),
    ('VOIDED', 'voided', null, null, null, null, -2, 14),
    ('LIGHT', 'recorded', null, null, null, null, -2, null),
    ('HEAVY', 'recorded', null, null, null, null, 14, 20)) given (code, state, explanation, explained, opinion, audited, net, amount);
  insert into qiping.audit_log (time, login, user_name, address, action, category, deed, entity, row_id, after)
  select now(), 'clerk', '档案员', '', 'x', 'write', 'x', 'filling', id, after::json from (values
    (1, '{"state":"explained","explanation":"第一次"}'),
    (1, '{"state":"rejected","auditOpinion":"请补充"}'),
    (1, '{"state":"explained"}'),
    (1, '{"state":"rejected","auditOpinion":"还是不行"}'),
    (1, '{"state":"explained","explanation":"第二次"}'),
    (3, '{"state":"voided","voidReason":"误传"}')) given (id, after)`);

test('the rounds that were overwritten come back from the log, and the others from the filling', async () => {
  const steps = await city.sql(
    `select concat_ws(' ', filling_id, step, text) as line from filling_step order by filling_id, id`,
  );
  expect(map(steps, 'line')).toEqual([
    '1 explain 第一次',
    '1 reject 请补充',
    '1 explain 第一次',
    '1 reject 还是不行',
    '1 explain 第二次',
    '2 explain 说明',
    '2 reject 不予采纳',
    '3 void 误传',
  ]);
  expect(await city.sql('select id from filling where is_voided_by_station')).toEqual([{ id: 3 }]);
});

test('unclear media and doubtful readings are kept, and listed for a regulator', async () => {
  expect(map(await city.sql('select medium from station order by id'), 'medium')).toEqual([
    'lpg，氧气',
    '见许可证',
    null,
  ]);
  expect(await city.sql('select record_label, problem from data_issue order by id')).toMatchObject([
    { record_label: 'S2', problem: expect.stringContaining('许可充装介质') },
    { record_label: 'LIGHT 2026-03-10 09:00', problem: expect.stringContaining('小于皮重') },
    { record_label: 'HEAVY 2026-03-10 09:00', problem: expect.stringContaining('超过限值') },
  ]);
});
