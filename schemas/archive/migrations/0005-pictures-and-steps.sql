-- after: china/0003-pinyin-order.sql

-- A picture is public only once somebody has published it. Those that the public sees already stay published.
alter table "file" add column "upload_user" text collate "C";
alter table "file" add column "state" text collate "C" not null default 'published';
alter table "file" alter column "state" set default 'internal';
alter table "file" add column "publish_user" text collate "C";
alter table "file" add column "publish_time" timestamp with time zone;
alter table "file" add column "withdraw_reason" text collate "C";
alter table "file" add column "withdraw_user" text collate "C";
alter table "file" add column "withdraw_time" timestamp with time zone;

alter table "supervision_step" add column "replaced" json;
alter table "supervision_step" add column "replaced_documents" text[];

-- An application keeps each round as a step. The refusals so far are in the log, also those that a resubmission
-- cleared from their row.

alter table "binding" add column "step_reason" text collate "C";
alter table "supervision_step" add column "binding_id" bigint;
create index supervision_step_binding_id_index on "supervision_step" ("binding_id");
alter table "supervision_step" add constraint supervision_step_binding_id_ref foreign key ("binding_id") references "binding";

insert into supervision_step (deed, user_name, time, details, station_id, binding_id)
select entry.deed, entry.user_name, date_trunc('second', entry.time),
  json_build_array(json_build_object(
    'name', '驳回原因', 'value', after ->> 'auditOpinion')),
  binding.station_id, binding.id
from qiping.audit_log entry
  join binding on entity = 'binding' and binding.id = row_id
where category = 'write' and after ->> 'state' = '2' and after ->> 'auditOpinion' <> ''
order by entry.id;

-- The parties are told when one ends, but not of those that ended long ago.

alter table "binding" add column "end_seen_time" timestamp with time zone;
alter table "binding" add column "institution_seen_time" timestamp with time zone;
update binding set end_seen_time = coalesce(end_time, now()), institution_seen_time = coalesce(end_time, now()) where state = 4;
