/** Rounds that only the log held become steps, and rows that the rules would refuse are listed. */
import { map } from 'lodash-es';
import { expect, test } from 'vitest';
import { useOffice } from '../../support/workflows.ts';
import { useUpgradedCity } from '../../support/released.ts';

const PHOTO = `${'a'.repeat(64)}.png`;

const logged = (entity, deed, before, after) =>
  `insert into qiping.audit_log (time, login, user_name, address, action, category, deed, entity, row_id, before, after)
   values (now(), 'city', '监管员', '', 'Regulatory/Page/action', 'write', '${deed}', '${entity}', 1,
     '${JSON.stringify(before)}', '${JSON.stringify(after)}');`;
const step = (column, deed, name, value) =>
  `insert into supervision_step (deed, time, station_id, ${column}, details)
   values ('${deed}', now() - interval '1 hour', 1, 1, '${JSON.stringify([{ name, value }])}');`;

const city = useUpgradedCity(`
  insert into station (name, station_code, station_type, division_code, is_valid)
    values ('一号站', 'S0001', 1, '110105', true), ('二号站', 'S0002', 1, '110108', true);
  insert into qiping.account (login_code, user_name, role, kind, station_id, is_valid, is_deleted)
    values ('admin', '管理员', 'manager', 'manager', null, true, false), ('second', '乙', 'station', 'station', 2, true, false);

  insert into complaint (complaint_no, time, kind, content, cylinder_barcode, division_code, state, handler_id)
    values ('TS1', now(), 'damage', '漏气', 'X', '110105', 'assigned', 2);
  ${logged('complaint', '交办', { handlerId: null }, { handlerId: 1, dueDay: '2026-01-05' })}
  ${logged('complaint', '反馈', { report: null, photos: null }, { report: '已换瓶', photos: [PHOTO] })}
  ${logged('complaint', '交办', { handlerId: 1, report: '已换瓶', photos: [PHOTO] }, { handlerId: 2, report: null, photos: null })}

  insert into problem (station_id, division_code, title, source, source_no, severity, deadline, state, time)
    select 1, '110105', title, 'complaint', 'TS1', 'general', '2099-01-01', 'rectifying', now()
    from unnest(array['新话', '重复']) title;
  ${logged('problem', '编辑', { title: '原话', photos: [PHOTO] }, { title: '新话', photos: null })}
  ${step('problem_id', '编辑', '问题概述', '新话')}

  insert into supervise_project (division_code, publish_time, name, content, deadline, state, task_count, done_count, progress)
    values ('110100', now(), '项目', '查', '2099-01-01', 'open', 1, 0, 0);
  insert into supervise_task (project_id, unit_kind, station_id, unit_key, unit_name, deadline, state, opinion)
    values (1, 'station', 1, 'station:1', '一号站', '2099-01-01', 'open', '停业');
  ${step('supervise_task_id', '退回重办', '退回原因', '缺照片')}
  ${step('supervise_task_id', '延期', '延期原因', '停业')}

  insert into vehicle_pass (plate_num, station_id, division_code, expiry, reason, state)
    values ('京A12345', 1, '110105', '2099-01-01', '外地车', 4);
  ${logged('vehiclePass', '驳回', { state: 1, auditOpinion: null }, { state: 2, auditOpinion: '缺证件' })}
  ${logged('vehiclePass', '重新提交', { state: 2, auditOpinion: '缺证件' }, { state: 1, auditOpinion: null })}

  insert into deposit (station_id, receipt_no, customer_name, cylinder_count, received_date, amount, refunded, balance, state, note)
    values (1, 'R1', '客户', 1, now(), 100, 0.01, 99.99, 'pending', '未缴存');
  ${step('deposit_id', '对账不符', '说明', '未缴存')}
  insert into deposit_refund (deposit_id, amount, balance, time) values (1, 0.01, 99.99, now())`);
const { done } = useOffice(city);
const stepsOf = async (login, entity) =>
  (await city.get(login, `/api/detail/${entity}/steps`, { Id: 1 })).list;

test("a complaint's erased report and photo are back, and hidden from the next station", async () => {
  expect(await stepsOf('admin', 'complaint')).toMatchObject([
    { deed: '交办', details: [{ value: '一号站' }, { value: '2026-01-05' }] },
    { deed: '反馈', details: [{ value: '已换瓶' }], documents: [PHOTO] },
    { deed: '交办', details: [{ value: '二号站' }] },
  ]);
  expect(await stepsOf('second', 'complaint')).toMatchObject([{ replaced: null, replacedDocuments: null }]);
});

test("what an edit replaced, and a task's reason for its return, are back", async () => {
  expect(await stepsOf('admin', 'problem')).toMatchObject([
    { replaced: [{ value: '原话' }], replacedDocuments: [PHOTO] },
  ]);
  expect(await city.row('admin', 'Regulatory/SuperviseTasks', { id: 1 })).toMatchObject({
    opinion: '缺照片',
    extendReason: '停业',
  });
});

test('a second problem and a cleared dispute are listed, and can be worked on', async () => {
  const issues = await city.sql(
    `select record_label from data_issue where entity in ('problem', 'deposit') order by id`,
  );
  expect(map(issues, 'record_label')).toEqual(['重复', 'R1']);
  await done('admin', 'Regulatory/ProblemRecord', 'rectify', { id: 2, remedy: '改了' });
  await done('admin', 'Regulatory/Deposit', 'reverseRefund', { id: 1, stepReason: '退错了' });
  expect(map(await stepsOf('admin', 'deposit'), 'deed')).toEqual(['对账不符', '退还', '冲正退款']);
});

test("an application's cleared rejection is back, and its old end waits for nobody", async () => {
  expect(await stepsOf('admin', 'vehiclePass')).toMatchObject([
    { deed: '驳回', details: [{ value: '缺证件' }] },
  ]);
  expect(await city.sql('select id from vehicle_pass where end_seen_time is null')).toEqual([]);
});
