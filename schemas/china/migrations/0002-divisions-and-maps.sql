-- after: core/0002-uploads-and-retries.sql

-- A level of divisions can be deleted, and those below it are then linked to the one above.

alter table "division" drop constraint division_parent_id_ref;
alter table "division" add constraint division_parent_id_ref foreign key ("parent_id") references "division" on delete set null;

alter table qiping.host add column "amap_security_js_code" text collate "C";
