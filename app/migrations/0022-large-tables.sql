-- A search index serves only searches, so that no look-up of a whole barcode strays into it.

drop index cylinder_barcode_search;
create index cylinder_barcode_search on "cylinder" using gin ("barcode" gin_trgm_ops) where "barcode" like '%';

-- These hold what scopes and modules ask, so that counting rows and skipping pages need not read the wide rows.

create index cylinder_page_index on cylinder (category, id) include (approval_status, cylinder_status, division_code, station_id);
drop index inspection_cylinder_id_index;
create index inspection_cylinder_id_index on inspection (cylinder_id)
  include (state, division_code, institution_id, result, inspection_type, delay_days, inspection_day, operation_time, approver_time);
drop index filling_begin_time_index;
create index filling_begin_time_index on filling (begin_time, id)
  include (state, division_code, owner_division_code, station_id, owner_id, cylinder_id, category, by_pressure, is_top_up, verdicts);
drop index filling_cylinder_id_index;
create index filling_cylinder_id_index on filling (cylinder_id, begin_time) include (state);

-- The few cylinders that are out of use, and those that fall due first.

create index cylinder_status_index on cylinder (cylinder_status) where cylinder_status <> 0;
create index cylinder_due_index on cylinder (next_inspection_date);
create index cylinder_scrap_index on cylinder (scrap_date);

-- A --schemas folder may have dropped these, which the new roll-up reads.

alter table filling add column if not exists operator_name text collate "C",
  add column if not exists group_code text collate "C", add column if not exists delivery_time timestamptz;

drop table if exists "cylinder_rollup_stations";
create table "cylinder_rollup_stations" (
  "station_id" bigint,
  "division_code" text collate "C",
  "category" integer,
  "approval_status" integer,
  "cylinder_status" integer,
  "black_list" boolean,
  "medium_id" bigint,
  "is_installed_pressure_retaining_value" integer,
  "issued_no" boolean,
  "auto_audit" boolean,
  "approved_time" boolean,
  row_count integer not null,
  unique nulls not distinct ("station_id", "division_code", "category", "approval_status", "cylinder_status", "black_list", "medium_id", "is_installed_pressure_retaining_value", "issued_no", "auto_audit", "approved_time")
) with (parallel_workers = 0);
create or replace function cylinder_rollup_stations() returns trigger language plpgsql as $$
begin
  if tg_op <> 'INSERT' then
    insert into "cylinder_rollup_stations" as total
      select "station_id", "division_code", "category", "approval_status", "cylinder_status", "black_list", "medium_id", "is_installed_pressure_retaining_value", nullif("issued_no" is not null, false), nullif("auto_audit" is not null, false), nullif("approved_time" is not null, false),
        -count(*)
      from removed
      group by 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11 order by 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
      on conflict ("station_id", "division_code", "category", "approval_status", "cylinder_status", "black_list", "medium_id", "is_installed_pressure_retaining_value", "issued_no", "auto_audit", "approved_time")
      do update set row_count = total.row_count + excluded.row_count;
  end if;
  if tg_op <> 'DELETE' then
    insert into "cylinder_rollup_stations" as total
      select "station_id", "division_code", "category", "approval_status", "cylinder_status", "black_list", "medium_id", "is_installed_pressure_retaining_value", nullif("issued_no" is not null, false), nullif("auto_audit" is not null, false), nullif("approved_time" is not null, false),
        count(*)
      from added
      group by 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11 order by 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
      on conflict ("station_id", "division_code", "category", "approval_status", "cylinder_status", "black_list", "medium_id", "is_installed_pressure_retaining_value", "issued_no", "auto_audit", "approved_time")
      do update set row_count = total.row_count + excluded.row_count;
  end if;
  return null;
end $$;
create or replace trigger rollup_insert_stations after insert on "cylinder" referencing new table as added
  for each statement execute function cylinder_rollup_stations();
create or replace trigger rollup_update_stations after update on "cylinder" referencing old table as removed new table as added
  for each statement execute function cylinder_rollup_stations();
create or replace trigger rollup_delete_stations after delete on "cylinder" referencing old table as removed
  for each statement execute function cylinder_rollup_stations();
insert into "cylinder_rollup_stations" as total
  select "station_id", "division_code", "category", "approval_status", "cylinder_status", "black_list", "medium_id", "is_installed_pressure_retaining_value", nullif("issued_no" is not null, false), nullif("auto_audit" is not null, false), nullif("approved_time" is not null, false),
    count(*)
  from "cylinder"
  group by 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11 order by 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
  on conflict ("station_id", "division_code", "category", "approval_status", "cylinder_status", "black_list", "medium_id", "is_installed_pressure_retaining_value", "issued_no", "auto_audit", "approved_time")
  do update set row_count = total.row_count + excluded.row_count;
drop table if exists "filling_rollup_operators";
create table "filling_rollup_operators" (
  span text collate "C" not null,
  "begin_time" timestamp with time zone,
  "station_id" bigint,
  "division_code" text collate "C",
  "owner_division_code" text collate "C",
  "category" integer,
  "by_pressure" boolean,
  "operator_name" text collate "C",
  "verdicts" text[],
  "state" text collate "C",
  "delivery_time" boolean,
  "group_code" boolean,
  row_count integer not null,
  "filling_weight" numeric not null,
  unique nulls not distinct (span, "begin_time", "station_id", "division_code", "owner_division_code", "category", "by_pressure", "operator_name", "verdicts", "state", "delivery_time", "group_code")
) with (parallel_workers = 0);
create or replace function filling_rollup_operators() returns trigger language plpgsql as $$
begin
  if tg_op <> 'INSERT' then
    insert into "filling_rollup_operators" as total
      select span, date_trunc(span, "begin_time" at time zone interval '+08:00') at time zone interval '+08:00', "station_id", "division_code", "owner_division_code", "category", "by_pressure", "operator_name", "verdicts", "state", nullif("delivery_time" is not null, false), nullif("group_code" is not null, false),
        -count(*), -coalesce(sum("filling_weight"), 0)
      from removed, (values ('day'), ('month')) spans (span)
      group by 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12 order by 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12
      on conflict (span, "begin_time", "station_id", "division_code", "owner_division_code", "category", "by_pressure", "operator_name", "verdicts", "state", "delivery_time", "group_code")
      do update set row_count = total.row_count + excluded.row_count, "filling_weight" = total."filling_weight" + excluded."filling_weight";
  end if;
  if tg_op <> 'DELETE' then
    insert into "filling_rollup_operators" as total
      select span, date_trunc(span, "begin_time" at time zone interval '+08:00') at time zone interval '+08:00', "station_id", "division_code", "owner_division_code", "category", "by_pressure", "operator_name", "verdicts", "state", nullif("delivery_time" is not null, false), nullif("group_code" is not null, false),
        count(*), coalesce(sum("filling_weight"), 0)
      from added, (values ('day'), ('month')) spans (span)
      group by 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12 order by 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12
      on conflict (span, "begin_time", "station_id", "division_code", "owner_division_code", "category", "by_pressure", "operator_name", "verdicts", "state", "delivery_time", "group_code")
      do update set row_count = total.row_count + excluded.row_count, "filling_weight" = total."filling_weight" + excluded."filling_weight";
  end if;
  return null;
end $$;
create or replace trigger rollup_insert_operators after insert on "filling" referencing new table as added
  for each statement execute function filling_rollup_operators();
create or replace trigger rollup_update_operators after update on "filling" referencing old table as removed new table as added
  for each statement execute function filling_rollup_operators();
create or replace trigger rollup_delete_operators after delete on "filling" referencing old table as removed
  for each statement execute function filling_rollup_operators();
insert into "filling_rollup_operators" as total
  select span, date_trunc(span, "begin_time" at time zone interval '+08:00') at time zone interval '+08:00', "station_id", "division_code", "owner_division_code", "category", "by_pressure", "operator_name", "verdicts", "state", nullif("delivery_time" is not null, false), nullif("group_code" is not null, false),
    count(*), coalesce(sum("filling_weight"), 0)
  from "filling", (values ('day'), ('month')) spans (span)
  group by 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12 order by 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12
  on conflict (span, "begin_time", "station_id", "division_code", "owner_division_code", "category", "by_pressure", "operator_name", "verdicts", "state", "delivery_time", "group_code")
  do update set row_count = total.row_count + excluded.row_count, "filling_weight" = total."filling_weight" + excluded."filling_weight";
drop index if exists filling_cylinder_barcode_search;
create index filling_cylinder_barcode_search on "filling" using gin ("cylinder_barcode" gin_trgm_ops) where "cylinder_barcode" like '%';
