-- after: vehicles/0002-user-units-and-steps.sql

-- A cylinder's new owner sees the issued (3) and cancelled (4) policies that cover it. This is a trigger because it must
-- also run while the module is left out.

create function transfer_cover() returns trigger language plpgsql as $$
begin
  update coverage set holder_id = new.receiver_id from policy
  where cylinder_id = new.cylinder_id and policy.id = policy_id and policy.state in (3, 4);
  return null;
end $$;

create trigger transfer_cover after update of state on transfer for each row
  when (new.state = 'approved' and old.state <> 'approved') execute function transfer_cover();
