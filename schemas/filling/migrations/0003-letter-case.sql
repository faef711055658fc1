-- after: inspection/0002-signed-reports.sql

-- Barcodes are compared in upper case, and keep their spelling.

-- Citus sends a statement's source to its workers, which outside a block would be the whole script.

do $$ begin
  drop index filling_sequence_index, filling_unfiled_index, filling_check_sequence_index, filling_check_unfiled_index;
  create index filling_sequence_index on filling (upper(cylinder_barcode), begin_time);
  create index filling_unfiled_index on filling (upper(cylinder_barcode)) where cylinder_id is null;
  create index filling_check_sequence_index on filling_check (upper(cylinder_barcode), time);
  create index filling_check_unfiled_index on filling_check (upper(cylinder_barcode)) where cylinder_id is null;
end $$;

-- The planner knows nothing of an indexed expression until its table has been analyzed.

do $$ begin
  if exists (select from cylinder) then
    analyze filling, filling_check;
  end if;
end $$;

create function adopt_records_of(approved bigint[]) returns void language plpgsql as $$
begin
  if approved = '{}' then return; end if;
  perform pg_advisory_xact_lock(hashtext('filling'));
  update filling set cylinder_id = newly.id, owner_id = newly.station_id, owner_division_code = newly.division_code
  from (select id, barcode, station_id, division_code from cylinder join unnest(approved) id using (id)) newly
  where cylinder_id is null and upper(cylinder_barcode) = upper(newly.barcode);
  update filling_check set cylinder_id = newly.id, owner_division_code = newly.division_code
  from (select id, barcode, division_code from cylinder join unnest(approved) id using (id)) newly
  where cylinder_id is null and upper(cylinder_barcode) = upper(newly.barcode);
end $$;

create or replace function adopt_fillings() returns trigger language plpgsql as $$
begin
  if tg_op = 'INSERT' then
    perform adopt_records_of(array(select id from added where approval_status = 3));
  else
    perform adopt_records_of(array(
      select id from (
        select id, barcode from added where approval_status = 3
        except select id, barcode from removed where approval_status = 3) newly));
  end if;
  return null;
end $$;

create or replace function move_fillings() returns trigger language plpgsql as $$
begin
  perform pg_advisory_xact_lock(hashtext('filling'));
  update filling set owner_division_code = new.division_code where cylinder_id = new.id;
  update filling_check set owner_division_code = new.division_code
  where upper(cylinder_barcode) = upper(new.barcode) and coalesce(cylinder_id, new.id) = new.id;
  return null;
end $$;

-- Records that missed their cylinder by letter case join its history. Their verdicts stay.

do $$
declare
  unfiled text[] = array(
    select upper(cylinder_barcode) from filling where cylinder_id is null
    union select upper(cylinder_barcode) from filling_check where cylinder_id is null);
begin
  perform adopt_records_of(array(
    select id from cylinder join unnest(unfiled) code on upper(barcode) = code where approval_status = 3));
end $$;
