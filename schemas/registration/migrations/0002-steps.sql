-- after: archive/0005-pictures-and-steps.sql

create index exemption_cylinder_barcode_upper on "exemption" (upper("cylinder_barcode"));
create index vehicle_pass_plate_num_upper on "vehicle_pass" (upper("plate_num"));
alter table "amendment" add column "party_code" text collate "C";
alter table "amendment" add column "end_of_use" date;

-- A spot check keeps each round as a step, and its remedy is accepted.

alter table "spot_check" add column "step_reason" text collate "C";
alter table "spot_check" add column "accept_time" timestamp with time zone;
alter table "supervision_step" add column "spot_check_id" bigint;
create index supervision_step_spot_check_id_index on "supervision_step" ("spot_check_id");
alter table "supervision_step" add constraint supervision_step_spot_check_id_ref foreign key ("spot_check_id") references "spot_check";

-- An application keeps each round as a step. The refusals so far are in the log, also those that a resubmission
-- cleared from their row.

alter table "amendment" add column "step_reason" text collate "C";
alter table "supervision_step" add column "amendment_id" bigint;
create index supervision_step_amendment_id_index on "supervision_step" ("amendment_id");
alter table "supervision_step" add constraint supervision_step_amendment_id_ref foreign key ("amendment_id") references "amendment";
alter table "transfer" add column "step_reason" text collate "C";
alter table "supervision_step" add column "transfer_id" bigint;
create index supervision_step_transfer_id_index on "supervision_step" ("transfer_id");
alter table "supervision_step" add constraint supervision_step_transfer_id_ref foreign key ("transfer_id") references "transfer";
alter table "exemption" add column "step_reason" text collate "C";
alter table "supervision_step" add column "exemption_id" bigint;
create index supervision_step_exemption_id_index on "supervision_step" ("exemption_id");
alter table "supervision_step" add constraint supervision_step_exemption_id_ref foreign key ("exemption_id") references "exemption";
alter table "vehicle_pass" add column "step_reason" text collate "C";
alter table "supervision_step" add column "vehicle_pass_id" bigint;
create index supervision_step_vehicle_pass_id_index on "supervision_step" ("vehicle_pass_id");
alter table "supervision_step" add constraint supervision_step_vehicle_pass_id_ref foreign key ("vehicle_pass_id") references "vehicle_pass";

insert into supervision_step (deed, user_name, time, details, station_id, amendment_id, transfer_id, exemption_id, vehicle_pass_id)
select entry.deed, entry.user_name, date_trunc('second', entry.time),
  json_build_array(json_build_object(
    'name', case after ->> 'state' when 'declined' then '原因' else '驳回原因' end, 'value', after ->> 'auditOpinion')),
  coalesce(amendment.station_id, transfer.station_id, vehicle_pass.station_id), amendment.id, transfer.id, exemption.id, vehicle_pass.id
from qiping.audit_log entry
  left join amendment on entity = 'amendment' and amendment.id = row_id
  left join transfer on entity = 'transfer' and transfer.id = row_id
  left join exemption on entity = 'exemption' and exemption.id = row_id
  left join vehicle_pass on entity = 'vehiclePass' and vehicle_pass.id = row_id
where category = 'write' and after ->> 'state' in ('2', 'rejected', 'declined') and after ->> 'auditOpinion' <> ''
  and coalesce(amendment.id, transfer.id, exemption.id, vehicle_pass.id) is not null
order by entry.id;

-- The parties are told when one ends, but not of those that ended long ago.

alter table "exemption" add column "end_seen_time" timestamp with time zone;
alter table "vehicle_pass" add column "end_seen_time" timestamp with time zone;
update exemption set end_seen_time = coalesce(end_time, now()) where state = 4;
update vehicle_pass set end_seen_time = coalesce(end_time, now()) where state = 4;

-- The rows in which text was saved around a masked value, asterisks included, are listed for a regulator.

insert into data_issue (station_id, division_code, problem, entity, record_id, record_label, detail)
select stored.station_id, station.division_code, '保存的内容含有打码用的星号，原来的内容已不完整', 'agreement', stored.id, stored.agreement_no, title
from agreement stored join station on station.id = stored.station_id,
  lateral (values (stored.party_code, '证件号码', '*')) fields (content, title, stars)
where strpos(content, stars) > 0 order by stored.id;
