-- after: filling/0003-letter-case.sql

create index certificate_plate_num_upper on "certificate" (upper("plate_num"));

-- Another station goes on knowing a user unit if both it and the first hold a certificate with the unit's number.

with certified as (
  select distinct department_id, certificate.station_id, party_code
  from certificate join department using (party_code) where department.id = department_id and state in (3, 4))
update cylinder set party_code = own.party_code
from certified own join department on department.id = own.department_id
where cylinder.department_id = own.department_id and cylinder.station_id = own.station_id and own.station_id <> department.station_id
  and (department.id, department.station_id) in (select department_id, station_id from certified);

-- Names were matched across all stations, so one unit may hold several people. Nothing is split by guess: such a unit is
-- listed for its own regulator, and for that of each station elsewhere whose vehicles it took.

with served as (
  select department_id, station_id, count(*) as cylinders, min(plate_num) as plate_num from cylinder
  where department_id is not null group by 1, 2),
suspect as (
  select department.* from department
  where (select count(distinct party_code) from certificate where department_id = department.id and state in (1, 3, 4)) > 1
    or (select count(*) from served where department_id = department.id) > 1
      and exists (
        select from served where department_id = department.id and not exists (
          select from certificate
          where certificate.department_id = department.id and certificate.station_id = served.station_id
            and certificate.party_code = department.party_code and state in (3, 4)))),
place as (
  select id, station_id, division_code from suspect
  union all
  select suspect.id, min(station.id), station.division_code
  from suspect join served on department_id = suspect.id join station on station.id = served.station_id
  where station.division_code <> suspect.division_code group by suspect.id, station.division_code)
insert into data_issue (station_id, division_code, problem, entity, record_id, record_label, detail)
select place.station_id, place.division_code, '使用单位可能是同名的几个人或单位', 'department', suspect.id, suspect.name, (
  select string_agg(concat_ws(' ', station.name, plate_num, '(' || cylinders || ')'), '; ' order by station.id)
  from served join station on station.id = served.station_id where department_id = suspect.id)
from place join suspect using (id) order by suspect.id, place.division_code;

-- Its holder is told when a certificate ends, but not of those that ended long ago.

alter table "certificate" add column "end_seen_time" timestamp with time zone;
update certificate set end_seen_time = coalesce(end_time, now()) where state = 4;

-- An application keeps each round as a step. The refusals so far are in the log, also those that a resubmission
-- cleared from their row.

alter table "certificate" add column "step_reason" text collate "C";
alter table "supervision_step" add column "certificate_id" bigint;
create index supervision_step_certificate_id_index on "supervision_step" ("certificate_id");
alter table "supervision_step" add constraint supervision_step_certificate_id_ref foreign key ("certificate_id") references "certificate";

insert into supervision_step (deed, user_name, time, details, station_id, certificate_id)
select entry.deed, entry.user_name, date_trunc('second', entry.time),
  json_build_array(json_build_object(
    'name', '驳回原因', 'value', after ->> 'auditOpinion')),
  certificate.station_id, certificate.id
from qiping.audit_log entry
  join certificate on entity = 'certificate' and certificate.id = row_id
where category = 'write' and after ->> 'state' = '2' and after ->> 'auditOpinion' <> ''
order by entry.id;

-- The rows in which text was saved around a masked value, asterisks included, are listed for a regulator.

insert into data_issue (station_id, division_code, problem, entity, record_id, record_label, detail)
select stored.station_id, stored.division_code, '保存的内容含有打码用的星号，原来的内容已不完整', 'certificate', stored.id, stored.plate_num, title
from certificate stored,
  lateral (values
    (stored.vin, '车辆识别代号', '*'),
    (stored.party_code, '证件号码', '*'),
    (stored.address, '地址', '**'),
    (stored.security_admin, '安全管理员', '*')) fields (content, title, stars)
where strpos(content, stars) > 0 order by stored.id;
