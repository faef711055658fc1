-- after: vehicles/0002-user-units-and-steps.sql

-- Every round of a case is a step, and a refund can be reversed.

alter table "annual_audit" add column "step_reason" text collate "C";
alter table "complaint" add column "step_reason" text collate "C";
alter table "deposit" add column "step_reason" text collate "C";
alter table "deposit" add column "refund_no" integer;
alter table "deposit_refund" add column "reversed_no" integer;
alter table "feedback" add column "step_reason" text collate "C";
alter table "problem" add column "step_reason" text collate "C";
alter table "self_inspection" add column "step_reason" text collate "C";
alter table "self_inspection" add column "return_reason" text collate "C";
alter table "supervise_project" add column "step_reason" text collate "C";
alter table "supervise_task" add column "step_reason" text collate "C";
alter table "supervise_task" add column "extend_reason" text collate "C";
alter table "supervision_check" add column "step_reason" text collate "C";
alter table "supervision_check" add column "extend_reason" text collate "C";
alter table "supervision_step" add column "supervise_project_id" bigint;
alter table "supervision_step" add column "self_inspection_id" bigint;
alter table "supervision_step" add column "complaint_id" bigint;
alter table "supervision_step" add column "warning_id" bigint;
alter table "supervision_step" add column "feedback_id" bigint;
alter table "warning" add column "step_reason" text collate "C";
create index supervision_step_supervise_project_id_index on "supervision_step" ("supervise_project_id");
alter table "supervision_step" add constraint supervision_step_supervise_project_id_ref foreign key ("supervise_project_id") references "supervise_project";
create index supervision_step_self_inspection_id_index on "supervision_step" ("self_inspection_id");
alter table "supervision_step" add constraint supervision_step_self_inspection_id_ref foreign key ("self_inspection_id") references "self_inspection";
create index supervision_step_complaint_id_index on "supervision_step" ("complaint_id");
alter table "supervision_step" add constraint supervision_step_complaint_id_ref foreign key ("complaint_id") references "complaint";
create index supervision_step_warning_id_index on "supervision_step" ("warning_id");
alter table "supervision_step" add constraint supervision_step_warning_id_ref foreign key ("warning_id") references "warning";
create index supervision_step_feedback_id_index on "supervision_step" ("feedback_id");
alter table "supervision_step" add constraint supervision_step_feedback_id_ref foreign key ("feedback_id") references "feedback";

-- Rounds that had no step are in the log, also those that a later round erased from their row.

create temporary table step_field (entity text, field text, title text, is_replaced boolean, place serial);
insert into step_field (entity, field, title, is_replaced) values
  ('complaint', 'divisionCode', '管辖地区', true),
  ('complaint', 'handlerId', '承办单位', false),
  ('complaint', 'dueDay', '办理期限', false),
  ('complaint', 'instruction', '交办要求', false),
  ('complaint', 'report', '办理情况', false),
  ('complaint', 'answer', '答复内容', false),
  ('warning', 'opinion', '核实情况', false),
  ('feedback', 'answer', '答复', false),
  ('selfInspection', 'failedItems', '不符合项', false),
  ('selfInspection', 'remedy', '处理措施', false),
  ('selfInspection', 'excuse', '免查原因', false),
  ('superviseProject', 'name', '项目名称', true),
  ('superviseProject', 'deadline', '办理期限', true),
  ('superviseProject', 'content', '工作要求', true),
  ('superviseProject', 'conclusion', '结论', false),
  ('supervisionCheck', 'voidReason', '作废原因', false),
  ('superviseTask', 'deadline', '办理期限', true),
  ('problem', 'title', '问题概述', true),
  ('problem', 'description', '问题详情', true),
  ('problem', 'severity', '严重程度', true),
  ('problem', 'deadline', '整改期限', true);

create function step_lines(of_entity text, logged json, only_replaced boolean) returns json language sql as $$
  select json_agg(json_build_object('name', title, 'value', coalesce(
    case field
      when 'divisionCode' then (select division_name from division where division_code = logged ->> field)
      when 'handlerId' then (select name from station where id::text = logged ->> field)
      when 'severity' then case logged ->> field when 'general' then '一般' when 'serious' then '严重' end
    end, logged ->> field)) order by place)
  from step_field
  where entity = of_entity and logged ->> field <> '' and (is_replaced or not only_replaced)
$$;

create function step_files(logged json) returns text[] language sql as $$
  select array_agg(file_key) from (values (logged -> 'photos'), (logged -> 'documents')) files (list),
    json_array_elements_text(case when json_typeof(list) = 'array' then list else '[]' end) file_key
$$;

insert into supervision_step (deed, user_name, time, details, documents, replaced, replaced_documents, station_id,
  complaint_id, warning_id, feedback_id, self_inspection_id, supervise_project_id, supervision_check_id)
select entry.deed, entry.user_name, date_trunc('second', entry.time),
  coalesce(step_lines(entity, after, false), '[]'), step_files(after), step_lines(entity, before, true),
  case when entity = 'superviseProject' then step_files(before) end,
  -- A complaint's step is read by the station that had the complaint then.
  coalesce(self_inspection.station_id, supervision_check.station_id, (
    select station.id from qiping.audit_log assigned join station on station.id::text = assigned.after ->> 'handlerId'
    where assigned.entity = 'complaint' and assigned.row_id = complaint.id and assigned.id <= entry.id
    order by assigned.id desc limit 1)),
  complaint.id, warning.id, feedback.id, self_inspection.id, supervise_project.id, supervision_check.id
from qiping.audit_log entry
  left join complaint on entity = 'complaint' and complaint.id = row_id
  left join warning on entity = 'warning' and warning.id = row_id
  left join feedback on entity = 'feedback' and feedback.id = row_id
  left join self_inspection on entity = 'selfInspection' and self_inspection.id = row_id
  left join supervise_project on entity = 'superviseProject' and supervise_project.id = row_id
  left join supervision_check on entity = 'supervisionCheck' and supervision_check.id = row_id
    and after ->> 'recordState' = 'voided'
where entity in ('complaint', 'warning', 'feedback', 'selfInspection', 'superviseProject', 'supervisionCheck')
  and category = 'write' and action <> 'effect' and json_typeof(before) = 'object'
  and coalesce(complaint.id, warning.id, feedback.id, self_inspection.id, supervise_project.id, supervision_check.id) is not null
order by entry.id;

-- The edits and extensions of problems and tasks had steps, without what they replaced. Each has one entry in the log.

with entry as (
  select entity, row_id, deed, before, row_number() over (partition by entity, row_id, deed order by id) as place
  from qiping.audit_log where entity in ('problem', 'superviseTask') and deed in ('编辑', '延期') and action <> 'effect'
), step as (
  select id, case when problem_id is null then 'superviseTask' else 'problem' end as entity,
    coalesce(problem_id, supervise_task_id) as row_id, deed,
    row_number() over (partition by problem_id, supervise_task_id, deed order by id) as place
  from supervision_step where coalesce(problem_id, supervise_task_id) is not null and deed in ('编辑', '延期')
)
update supervision_step set replaced = step_lines(entity, before, true), replaced_documents = step_files(before)
from step join entry using (entity, row_id, deed, place) where step.id = supervision_step.id;

drop function step_lines, step_files;
drop table step_field;

insert into supervision_step (deed, user_name, time, details, station_id, deposit_id)
select '退还', refund.user_name, refund.time,
  json_build_array(json_build_object('name', '退还金额', 'value', refund.amount::text)), deposit.station_id, deposit.id
from deposit_refund refund join deposit on deposit.id = refund.deposit_id order by refund.id;

-- An extension wrote its reason over the reason for a return. Each gets its own field.

create temporary table last_reason as
select supervision_check_id, supervise_task_id,
  (array_agg(line ->> 'value' order by id desc) filter (where deed = '延期'))[1] as extended,
  (array_agg(line ->> 'value' order by id desc) filter (where deed <> '延期'))[1] as returned,
  (array_agg(deed order by id desc))[1] = '延期' as was_overwritten
from supervision_step, json_array_elements(details) line
where coalesce(supervision_check_id, supervise_task_id) is not null and line ->> 'name' in ('延期原因', '退回原因')
group by 1, 2;

update supervision_check set extend_reason = extended,
  opinion = case when was_overwritten and opinion = extended then coalesce(returned, opinion) else opinion end
from last_reason where supervision_check_id = supervision_check.id and extended is not null;
update supervise_task set extend_reason = extended,
  opinion = case when was_overwritten and opinion = extended then coalesce(returned, opinion) else opinion end
from last_reason where supervise_task_id = supervise_task.id and extended is not null;
drop table last_reason;

insert into data_issue (station_id, division_code, problem, entity, record_id, record_label, detail)
select station_id, division_code, '同一来源重复登记了问题', 'problem', id, title, source_no
from (
  select *, row_number() over (partition by station_id, source, upper(source_no) order by id) as place
  from problem where source_no is not null and source <> 'other' and state <> 'cancelled'
) problem where place > 1 order by id;

insert into data_issue (station_id, division_code, problem, entity, record_id, record_label, detail)
select station.id, station.division_code, '银行的对账不符被一笔退款消除', 'deposit', deposit.id, deposit.receipt_no, deposit.note
from deposit join station on station.id = deposit.station_id
where deposit.state = 'pending' and (
  select deed from supervision_step where deposit_id = deposit.id and deed <> '退还' order by id desc limit 1) = '对账不符'
order by deposit.id;

-- The rows in which text was saved around a masked value, asterisks included, are listed for a regulator.

insert into data_issue (station_id, division_code, problem, entity, record_id, record_label, detail)
select stored.station_id, station.division_code, '保存的内容含有打码用的星号，原来的内容已不完整', 'deposit', stored.id, stored.receipt_no, title
from deposit stored join station on station.id = stored.station_id,
  lateral (values (stored.customer_name, '用户姓名', '*')) fields (content, title, stars)
where strpos(content, stars) > 0 order by stored.id;
