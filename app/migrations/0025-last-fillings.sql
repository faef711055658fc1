-- These hold what the analyses ask, so that they need not read the wide rows.

create index cylinder_analysis_index on cylinder (id) include (division_code, category, approval_status, cylinder_status,
  vendor_id, medium_id, make_date, next_inspection_date, scrap_date, auto_audit, approved_time, audit_time, record_time);
create index cylinder_unapproved_index on cylinder (id) include (approval_status) where (approval_status = 3) is not true;
drop index cylinder_status_index;
create index cylinder_status_index on cylinder (cylinder_status)
  include (id, division_code, approval_status, status_time) where cylinder_status <> 0;

-- Citus sends a statement's source to its workers, which outside a block would be the whole script.

do $$ begin
  drop index filling_begin_time_index;
  create index filling_begin_time_index on filling (begin_time, id) include (state, division_code, owner_division_code,
    station_id, owner_id, cylinder_id, category, by_pressure, is_top_up, verdicts, filling_weight, insert_time);
  -- An index answers alone only for rows that a vacuum has seen, and by default that waits until the table is a fifth larger.
  alter table if exists filling_default set (autovacuum_vacuum_insert_scale_factor = 0.005);
end $$;

create table "filling_rollup_recency" (
  "cylinder_id" bigint not null,
  "cylinder_barcode" text collate "C",
  "station_id" bigint,
  "division_code" text collate "C",
  "category" integer,
  "by_pressure" boolean,
  "owner_id" bigint,
  "owner_division_code" text collate "C",
  "state" text collate "C",
  "begin_time" timestamp with time zone,
  row_count integer not null,
  is_exact boolean not null,
  unique nulls not distinct ("cylinder_id", "cylinder_barcode", "station_id", "division_code", "category", "by_pressure", "owner_id", "owner_division_code", "state")
) with (fillfactor = 90);
create index on "filling_rollup_recency" ("cylinder_id") where not is_exact;
create or replace function filling_rollup_recency() returns trigger language plpgsql as $$
begin
  if tg_op <> 'INSERT' then
    insert into "filling_rollup_recency" as kept
      select "cylinder_id", "cylinder_barcode", "station_id", "division_code", "category", "by_pressure", "owner_id", "owner_division_code", "state", max("begin_time"), -count(*), false
      from removed where "cylinder_id" is not null
      group by 1, 2, 3, 4, 5, 6, 7, 8, 9 order by 1, 2, 3, 4, 5, 6, 7, 8, 9
      on conflict ("cylinder_id", "cylinder_barcode", "station_id", "division_code", "category", "by_pressure", "owner_id", "owner_division_code", "state")
      do update set row_count = kept.row_count + excluded.row_count,
        "begin_time" = case when kept.row_count + excluded.row_count > 0 then greatest(kept."begin_time", excluded."begin_time") end,
        is_exact = kept.row_count + excluded.row_count = 0
          or case when excluded."begin_time" < kept."begin_time" then kept.is_exact else excluded.is_exact end;
  end if;
  if tg_op <> 'DELETE' then
    insert into "filling_rollup_recency" as kept
      select "cylinder_id", "cylinder_barcode", "station_id", "division_code", "category", "by_pressure", "owner_id", "owner_division_code", "state", max("begin_time"), count(*), true
      from added where "cylinder_id" is not null
      group by 1, 2, 3, 4, 5, 6, 7, 8, 9 order by 1, 2, 3, 4, 5, 6, 7, 8, 9
      on conflict ("cylinder_id", "cylinder_barcode", "station_id", "division_code", "category", "by_pressure", "owner_id", "owner_division_code", "state")
      do update set row_count = kept.row_count + excluded.row_count,
        "begin_time" = case when kept.row_count + excluded.row_count > 0 then greatest(kept."begin_time", excluded."begin_time") end,
        is_exact = kept.row_count + excluded.row_count = 0
          or case when excluded."begin_time" < kept."begin_time" then kept.is_exact else excluded.is_exact end;
  end if;
  return null;
end $$;
do $$ begin create or replace trigger rollup_insert_recency after insert on "filling" referencing new table as added
  for each statement execute function filling_rollup_recency(); end $$;
do $$ begin create or replace trigger rollup_update_recency after update on "filling" referencing old table as removed new table as added
  for each statement execute function filling_rollup_recency(); end $$;
do $$ begin create or replace trigger rollup_delete_recency after delete on "filling" referencing old table as removed
  for each statement execute function filling_rollup_recency(); end $$;
insert into "filling_rollup_recency" as kept
  select "cylinder_id", "cylinder_barcode", "station_id", "division_code", "category", "by_pressure", "owner_id", "owner_division_code", "state", max("begin_time"), count(*), true
  from "filling" where "cylinder_id" is not null
  group by 1, 2, 3, 4, 5, 6, 7, 8, 9 order by 1, 2, 3, 4, 5, 6, 7, 8, 9
  on conflict ("cylinder_id", "cylinder_barcode", "station_id", "division_code", "category", "by_pressure", "owner_id", "owner_division_code", "state")
  do update set row_count = kept.row_count + excluded.row_count,
    "begin_time" = case when kept.row_count + excluded.row_count > 0 then greatest(kept."begin_time", excluded."begin_time") end,
    is_exact = kept.row_count + excluded.row_count = 0
      or case when excluded."begin_time" < kept."begin_time" then kept.is_exact else excluded.is_exact end;
