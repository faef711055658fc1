-- Citus cannot join a sharded table to a trigger's transition table, so the approved cylinders are read from their own.

create or replace function adopt_fillings() returns trigger language plpgsql as $$
declare
  approved bigint[];
begin
  if tg_op = 'INSERT' then
    approved = array(select id from added where approval_status = 3);
  else
    approved = array(
      select id from (
        select id, barcode from added where approval_status = 3
        except select id, barcode from removed where approval_status = 3) newly);
  end if;
  if approved = '{}' then return null; end if;
  perform pg_advisory_xact_lock(hashtext('filling'));
  update filling set cylinder_id = newly.id, owner_id = newly.station_id, owner_division_code = newly.division_code
  from (select id, barcode, station_id, division_code from cylinder join unnest(approved) id using (id)) newly
  where cylinder_id is null and cylinder_barcode = newly.barcode;
  update filling_check set cylinder_id = newly.id, owner_division_code = newly.division_code
  from (select id, barcode, division_code from cylinder join unnest(approved) id using (id)) newly
  where cylinder_id is null and cylinder_barcode = newly.barcode;
  return null;
end $$;

-- Nor can a statement that reads a sharded table be recursive.

create function subtree(tree text, parent text, roots bigint[]) returns setof bigint
language plpgsql stable parallel safe rows 10 as $$
begin
  return query execute format(
    'with recursive below (id) as (select unnest($1) union select child.id from %I child join below on child.%I = below.id)
    select id from below', tree, parent) using roots;
end $$;
