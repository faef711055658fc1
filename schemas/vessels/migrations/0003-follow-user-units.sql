-- after: vehicles/0002-user-units-and-steps.sql

-- A vessel moves to another division with its user unit. This is a trigger because it must also run while the module is
-- left out.

create function move_vessels() returns trigger language plpgsql as $$
begin
  update vessel set division_code = new.division_code, version = version + 1 where department_id = new.id;
  return null;
end $$;

create trigger move_vessels after update of division_code on department for each row
  when (new.division_code is distinct from old.division_code) execute function move_vessels();

update vessel set division_code = department.division_code from department
where department.id = department_id and vessel.division_code <> department.division_code;
