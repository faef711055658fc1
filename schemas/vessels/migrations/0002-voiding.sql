-- after: vehicles/0002-user-units-and-steps.sql

-- A vessel's records can be voided.

alter table "vessel_check" add column "state" text collate "C" not null default 'recorded';
alter table "vessel_check" alter column "state" drop default;
alter table "vessel_check" add column "void_reason" text collate "C";
alter table "vessel_check" add column "void_user" text collate "C";
alter table "vessel_check" add column "void_time" timestamp with time zone;
alter table "vessel_check" add column "restore_reason" text collate "C";
alter table "vessel_filling" add column "void_user" text collate "C";
alter table "vessel_filling" add column "void_time" timestamp with time zone;
alter table "vessel_filling" add column "restore_reason" text collate "C";
alter table "vessel_inspection" add column "state" text collate "C" not null default 'recorded';
alter table "vessel_inspection" alter column "state" drop default;
alter table "vessel_inspection" add column "void_reason" text collate "C";
alter table "vessel_inspection" add column "void_user" text collate "C";
alter table "vessel_inspection" add column "void_time" timestamp with time zone;
alter table "vessel_inspection" add column "record_time" timestamp with time zone;
alter table "vessel_inspection" add column "prior_date" date;
alter table "vessel_inspection" add column "prior_status" integer;

update vessel_filling set void_user = user_name, void_time = time
from qiping.audit_log where entity = 'vesselFilling' and row_id = vessel_filling.id and after ->> 'state' = 'voided';

-- What voiding a vessel's inspection goes back to.

update vessel_inspection inspection set
  prior_status = (select status from vessel_past where vessel_id = inspection.vessel_id and status <> 2 order by id desc limit 1),
  prior_date = (
    select (before ->> field || '-01')::date
    from qiping.audit_log, (select case inspection_type when 'annual' then 'lastAnnualDate' else 'lastPeriodicDate' end as field) last
    where entity = 'vessel' and row_id = inspection.vessel_id and action = 'effect' and after ->> field = to_char(inspection_day, 'YYYY-MM')
    order by id limit 1);

-- Device codes are compared in upper case, and keep their spelling.

create index vessel_vessel_code_upper on "vessel" (upper("vessel_code"));
create index vessel_check_vessel_code_upper on "vessel_check" (upper("vessel_code"));
create index vessel_filling_vessel_code_upper on "vessel_filling" (upper("vessel_code"));

alter table "vessel" add column "party_code" text collate "C";

-- Licences list media by name, so a medium that is renamed keeps its old name among its other names.

create function keep_vessel_medium_name() returns trigger language plpgsql as $$
begin
  if exists (
    select from vessel_licence
    where strpos(medium, old.medium_name) > 0
  ) and old.medium_name <> all (regexp_split_to_array(coalesce(new.other_names, ''), '[,，]')) then
    new.other_names = concat_ws(',', new.other_names, old.medium_name);
  end if;
  return new;
end $$;

create trigger keep_vessel_name before update of medium_name on medium
  for each row when (old.medium_name <> new.medium_name) execute function keep_vessel_medium_name();

-- Stored rows that the new rules would refuse or judge otherwise.

insert into data_issue (station_id, division_code, problem, entity, record_id, record_label, detail)
select station_id, division_code, '许可充装介质中有无法确认的名称，请重新选择', 'vesselLicence', licence.id, licence.licence_no, licence.medium
from vessel_licence licence join station on station.id = station_id
where exists (
  select from regexp_split_to_table(licence.medium, '[、,，;；/\s和及与]+') entry
  where entry <> '' and upper(entry) not in (
    select upper(trim(name)) from medium known, unnest(medium_name || regexp_split_to_array(coalesce(other_names, ''), '[,，]')) name))
order by licence.id;

with doubtful as (
  select *, greatest(filling_weight, end_weight - nullif(begin_weight, 0)) > fill_limit and not 'overWeight' = any (verdicts) as is_over
  from vessel_filling where state <> 'voided')
insert into data_issue (station_id, division_code, problem, entity, record_id, record_label, detail)
select station_id, division_code,
  case when is_over then '读数超过限值，但当时没有判为异常' else '充后重量小于皮重或充前重量' end,
  'vesselFilling', doubtful.id, vessel_code || to_char(begin_time at time zone interval '+08:00', ' YYYY-MM-DD HH24:MI'),
  concat_ws('，', '充前 ' || trim_scale(begin_weight), '充后 ' || trim_scale(end_weight), '充装量 ' || trim_scale(filling_weight), '限量 ' || trim_scale(fill_limit))
from doubtful join station on station.id = station_id
where is_over or filling_weight < 0 order by doubtful.id;

insert into data_issue (division_code, problem, entity, record_id, record_label, detail)
select division_code, '设备代码与另一台容器只是大小写不同', 'vessel', id, vessel_code, spellings
from vessel join (
  select upper(vessel_code) as code, string_agg(vessel_code, ', ' order by id) as spellings
  from vessel group by 1 having count(*) > 1) alike on upper(vessel_code) = code
order by id;

-- Names were matched across all stations, so a user unit that has both a vessel and a station's cylinders may be two
-- people, unless a certificate confirms its number. It is listed for its own regulator and for the station's.

with served as (
  select department_id, min(station_id) as station_id, count(*) as cylinders, min(plate_num) as plate_num from cylinder
  where department_id in (select department_id from vessel) group by 1 having count(distinct station_id) = 1)
insert into data_issue (station_id, division_code, problem, entity, record_id, record_label, detail)
select place.station_id, place.division_code, '使用单位可能是同名的几个人或单位', 'department', department.id, department.name,
  concat_ws(' ', station.name, plate_num, '(' || cylinders || ')')
from served join department on department.id = department_id join station on station.id = served.station_id,
  lateral (
    select department.station_id, department.division_code
    union all select station.id, station.division_code where station.division_code <> department.division_code) place
where not exists (
    select from certificate
    where certificate.department_id = department.id and certificate.station_id = served.station_id
      and certificate.party_code = department.party_code and state in (3, 4))
  and not exists (
    select from data_issue where entity = 'department' and record_id = department.id and problem = '使用单位可能是同名的几个人或单位')
order by department.id, place.division_code;

-- The rows in which text was saved around a masked value, asterisks included, are listed for a regulator.

insert into data_issue (station_id, division_code, problem, entity, record_id, record_label, detail)
select null, department.division_code, '保存的内容含有打码用的星号，原来的内容已不完整', 'vesselCrew', stored.id, stored.name, title
from vessel_crew stored join department on department.id = stored.department_id,
  lateral (values (stored.certificate_no, '证书编号', '*'), (stored.phone, '联系电话', '*')) fields (content, title, stars)
where strpos(content, stars) > 0 order by stored.id;
