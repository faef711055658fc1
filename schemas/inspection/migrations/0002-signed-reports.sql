-- after: registration/0002-steps.sql

-- A next inspection that somebody gave is kept apart from one that was derived. A stored month counts as given if it is
-- earlier than the rule's.

alter table "inspection" add column "given_next_date" date;

create function derived_next(subject cylinder, last date, rule service_rule) returns date language sql immutable as $$
  select least(
    coalesce(last, subject.make_date) + rule.inspection_years * interval '1 year',
    subject.make_date + coalesce(case when subject.is_assessed then rule.assessed_years end, rule.service_years) * interval '1 year')::date
$$;

-- A pass from before a safety assessment was cut short by the service life of its time.
update inspection set given_next_date = inspection.next_inspection_date
from cylinder join service_rule rule using (type_id, medium_id)
where cylinder.id = cylinder_id
  and inspection.next_inspection_date < derived_next(cylinder, inspection.last_inspection_date, rule)
  and (inspection_type = 'assessment' or inspection.last_inspection_date = cylinder.last_inspection_date
    or inspection.next_inspection_date <> (make_date + service_years * interval '1 year')::date);

-- The log tells where correcting a day has already replaced a shorter next date by the derived one.
insert into data_issue (station_id, division_code, problem, entity, record_id, record_label, detail)
select distinct on (inspection.id) cylinder.station_id, cylinder.division_code, '更正检验日期时，较早的下次检验日期被改成了按周期算出的月份',
  'inspection', inspection.id, barcode, (before ->> 'nextInspectionDate') || ' → ' || (after ->> 'nextInspectionDate')
from qiping.audit_log join inspection on inspection.id = row_id join cylinder on cylinder.id = cylinder_id
  join service_rule rule using (type_id, medium_id)
where entity = 'inspection' and inspection.state <> 'voided' and inspection.given_next_date is null
  and after ->> 'nextInspectionDate' = to_char(inspection.next_inspection_date, 'YYYY-MM')
  and before ->> 'nextInspectionDate' < after ->> 'nextInspectionDate'
  and case when entity = 'inspection' and before ->> 'lastInspectionDate' is not null then before ->> 'nextInspectionDate'
    < to_char(derived_next(cylinder, to_date(before ->> 'lastInspectionDate', 'YYYY-MM'), rule), 'YYYY-MM') end
order by inspection.id, audit_log.id desc;

drop function derived_next;

-- Signed reports keep their values. Those that are stored get them back from the history.

alter table "inspection" add column "signed_department_name" text collate "C";
alter table "inspection" add column "signed_plate_num" text collate "C";
alter table "inspection" add column "signed_type_name" text collate "C";
alter table "inspection" add column "signed_medium_name" text collate "C";
alter table "inspection" add column "signed_vendor_name" text collate "C";
alter table "inspection" add column "signed_serial_number" text collate "C";
alter table "inspection" add column "signed_make_date" date;
alter table "inspection" add column "signed_institution_name" text collate "C";
alter table "inspection" add column "signed_send_unit" text collate "C";
alter table "inspection" add column "signed_valve_type_name" text collate "C";

-- What a cylinder's field, or a row's name, was at an instant. Null if it has not changed since; '-' if it was empty.

create function cylinder_value_at(cylinder bigint, title text, instant timestamptz) returns text language sql stable as $$
  select coalesce(nullif(before, ''), '-') from cylinder_change
  where cylinder_id = cylinder and field_title = title and time >= instant order by id limit 1
$$;

create function logged_value_at(kind text, record bigint, field text, instant timestamptz) returns text language sql stable as $$
  select before ->> field from qiping.audit_log
  where entity = kind and row_id = record and time >= instant and before ->> field is not null order by id limit 1
$$;

update inspection set
  signed_department_name = coalesce(
    cylinder_value_at(cylinder.id, '使用单位', inspector_time), (select name from department where id = cylinder.department_id), '-'),
  signed_plate_num = coalesce(cylinder_value_at(cylinder.id, '车牌号', inspector_time), cylinder.plate_num, '-'),
  signed_type_name = coalesce(
    cylinder_value_at(cylinder.id, '气瓶品种', inspector_time), logged_value_at('cylinderType', cylinder.type_id, 'name', inspector_time),
    (select name from cylinder_type where id = cylinder.type_id)),
  signed_medium_name = coalesce(
    cylinder_value_at(cylinder.id, '充装介质', inspector_time), logged_value_at('medium', cylinder.medium_id, 'mediumName', inspector_time),
    (select medium_name from medium where id = cylinder.medium_id)),
  signed_vendor_name = coalesce(
    cylinder_value_at(cylinder.id, '制造单位', inspector_time), logged_value_at('vendor', cylinder.vendor_id, 'vendorName', inspector_time),
    (select vendor_name from vendor where id = cylinder.vendor_id)),
  signed_serial_number = coalesce(cylinder_value_at(cylinder.id, '出厂编号', inspector_time), cylinder.serial_number),
  signed_make_date = coalesce(
    to_date(substring(cylinder_value_at(cylinder.id, '制造年月', inspector_time) from '^\d{4}-\d\d'), 'YYYY-MM'), cylinder.make_date),
  signed_institution_name = coalesce(
    logged_value_at('institution', institution_id, 'name', inspector_time), (select name from institution where id = institution_id)),
  signed_send_unit = coalesce(
    logged_value_at('sendUnit', send_unit_id, 'name', inspector_time), (select name from send_unit where id = send_unit_id),
    cylinder_value_at(cylinder.id, '产权单位', inspector_time), logged_value_at('station', cylinder.station_id, 'name', inspector_time),
    (select name from station where id = cylinder.station_id)),
  signed_valve_type_name = coalesce(
    logged_value_at('valveType', valve_type_id, 'name', inspector_time), (select name from valve_type where id = valve_type_id))
from cylinder
where cylinder.id = cylinder_id and inspected_category = 3 and inspector_time is not null and state not in ('draft', 'returned');

drop function cylinder_value_at, logged_value_at;

-- The rows in which text was saved around a masked value, asterisks included, are listed for a regulator.

insert into data_issue (station_id, division_code, problem, entity, record_id, record_label, detail)
select null, institution.division_code, '保存的内容含有打码用的星号，原来的内容已不完整', 'inspector', stored.id, stored.name, title
from inspector stored join institution on institution.id = stored.institution_id,
  lateral (values (stored.certificate_no, '证书编号', '*'), (stored.phone, '联系电话', '*')) fields (content, title, stars)
where strpos(content, stars) > 0 order by stored.id;

insert into data_issue (station_id, division_code, problem, entity, record_id, record_label, detail)
select null, institution.division_code, '保存的内容含有打码用的星号，原来的内容已不完整', 'sendUnit', stored.id, stored.name, title
from send_unit stored join institution on institution.id = stored.institution_id,
  lateral (values (stored.phone, '联系电话', '*')) fields (content, title, stars)
where strpos(content, stars) > 0 order by stored.id;
