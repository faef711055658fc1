-- after: vehicles/0002-user-units-and-steps.sql

-- Issued policies keep their values. Those that are stored get them back from the history.

alter table "coverage" add column "insured_barcode" text collate "C";
alter table "coverage" add column "holder_id" bigint;
alter table "coverage" add column "spec" text collate "C";
alter table "policy" add column "end_seen_time" timestamp with time zone;
alter table "policy" add column "terms" text collate "C";
alter table "policy" add column "issued_station_name" text collate "C";
alter table "policy" add column "issued_product_name" text collate "C";
alter table "policy" add column "issued_insurer_name" text collate "C";
create index coverage_holder_id_index on "coverage" ("holder_id");
alter table "coverage" add constraint coverage_holder_id_ref foreign key ("holder_id") references "station";

-- What a cylinder's field, or a row's name, was at an instant. Null if it has not changed since; '-' if it was empty.

create function cylinder_value_at(cylinder bigint, title text, instant timestamptz) returns text language sql stable as $$
  select coalesce(nullif(before, ''), '-') from cylinder_change
  where cylinder_id = cylinder and field_title = title and time >= instant order by id limit 1
$$;

create function logged_value_at(kind text, record bigint, field text, instant timestamptz) returns text language sql stable as $$
  select before ->> field from qiping.audit_log
  where entity = kind and row_id = record and time >= instant and before ->> field is not null order by id limit 1
$$;

update policy set
  terms = coalesce(logged_value_at('insuranceProduct', product_id, 'terms', apply_time), product.terms)
from insurance_product product where product.id = product_id;

update policy set
  issued_station_name = coalesce(logged_value_at('station', station_id, 'name', audit_time), (select name from station where id = station_id)),
  issued_product_name = coalesce(logged_value_at('insuranceProduct', product_id, 'name', audit_time), product.name),
  issued_insurer_name = coalesce(logged_value_at('insurer', insurer_id, 'name', audit_time), (select name from insurer where id = insurer_id))
from insurance_product product where product.id = product_id and state in (3, 4);

update coverage set
  insured_barcode = coalesce(cylinder_value_at(cylinder.id, '气瓶条码', apply_time), cylinder.barcode),
  spec = nullif(coalesce(cylinder_value_at(cylinder.id, '气瓶规格', apply_time), cylinder.spec), '-'),
  holder_id = case when policy.state in (3, 4) then nullif(cylinder.station_id, policy.station_id) end
from cylinder, policy where cylinder.id = cylinder_id and policy.id = policy_id;
alter table coverage alter column insured_barcode set not null;

drop function cylinder_value_at, logged_value_at;

-- What ended long ago is not put into anybody's waiting work.

update policy set end_seen_time = coalesce(end_time, now()) where state = 4;

insert into data_issue (station_id, division_code, problem, entity, record_id, record_label, detail)
select policy.station_id, station.division_code, '保单上有起保时已超过使用年限的气瓶', 'policy', policy.id,
  coalesce(policy_no, application_no), left(string_agg(cylinder.barcode, ', ' order by cylinder.id), 200)
from policy join station on station.id = policy.station_id
  join coverage on policy_id = policy.id join cylinder on cylinder.id = cylinder_id
where policy.state in (1, 3) and expiry >= current_date and scrap_date < date_trunc('month', start_date::timestamp)
group by policy.id, station.division_code order by policy.id;

-- An application keeps each round as a step. The refusals so far are in the log, also those that a resubmission
-- cleared from their row.

alter table "policy" add column "step_reason" text collate "C";
alter table "supervision_step" add column "policy_id" bigint;
create index supervision_step_policy_id_index on "supervision_step" ("policy_id");
alter table "supervision_step" add constraint supervision_step_policy_id_ref foreign key ("policy_id") references "policy";

insert into supervision_step (deed, user_name, time, details, station_id, policy_id)
select entry.deed, entry.user_name, date_trunc('second', entry.time),
  json_build_array(json_build_object(
    'name', '驳回原因', 'value', after ->> 'auditOpinion')),
  policy.station_id, policy.id
from qiping.audit_log entry
  join policy on entity = 'policy' and policy.id = row_id
where category = 'write' and after ->> 'state' = '2' and after ->> 'auditOpinion' <> ''
order by entry.id;
