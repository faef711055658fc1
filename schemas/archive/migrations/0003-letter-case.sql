-- after: china/0003-pinyin-order.sql

-- Barcodes, serial numbers and plates are compared in upper case, and keep their spelling.

create index cylinder_barcode_upper on "cylinder" (upper("barcode"));
create index cylinder_serial_number_upper on "cylinder" (upper("serial_number"));
create index cylinder_plate_num_upper on "cylinder" (upper("plate_num"));

drop index cylinder_past_barcode_index;
create index cylinder_past_barcode_index on cylinder_past (upper(barcode), until);

-- The planner knows nothing of an indexed expression until its table has been analyzed.

do $$ begin
  if exists (select from cylinder) then
    analyze cylinder, cylinder_past;
  end if;
end $$;

-- A scan of a label's address gives the code in it. A cylinder that was registered under such an address takes that
-- code if it is free, and keeps the address as a former tag.

with addressed as (
  select id, station_id, division_code, barcode,
    substring(barcode from '(?i)^(?:https?://[^/?#]+)?/q/(?:\d+/)?([^/?#&]+)/?(?:[?#&].*)?$') as code
  from cylinder where barcode ilike '%/q/%' and approval_status <> 4
), listed as (
  insert into data_issue (station_id, division_code, problem, entity, record_id, record_label, detail)
  select station_id, division_code, '条码登记成了标签上的整个网址', 'cylinder', id, code, barcode
  from addressed where code is not null order by id
), free as (
  select distinct on (upper(code)) id, code from addressed
  where strpos(code, '%') = 0 and not exists (select from cylinder where upper(barcode) = upper(code))
    and not exists (select from cylinder_past where upper(barcode) = upper(code))
  order by upper(code), id)
update cylinder set barcode = code, version = version + 1 from free where free.id = cylinder.id;

-- Rows that differ in letter case alone are all kept, and listed.

insert into data_issue (station_id, division_code, problem, entity, record_id, record_label, detail)
select station_id, division_code, '条码与另一只气瓶只是大小写不同', 'cylinder', id, barcode, spellings
from cylinder join (
  select upper(barcode) as code, string_agg(barcode, ', ' order by id) as spellings
  from cylinder group by 1 having count(*) > 1) alike on upper(barcode) = code
order by id;

insert into data_issue (station_id, division_code, problem, entity, record_id, record_label, detail)
select distinct on (cylinder.id) cylinder.station_id, cylinder.division_code, '条码与一张已更换的旧标签只是大小写不同', 'cylinder',
  cylinder.id, cylinder.barcode, past.barcode
from cylinder join cylinder_past past on upper(past.barcode) = upper(cylinder.barcode) and past.cylinder_id <> cylinder.id
  join cylinder former on former.id = past.cylinder_id and former.barcode <> past.barcode
order by cylinder.id;

insert into data_issue (station_id, division_code, problem, entity, record_id, record_label, detail)
select station_id, division_code, '出厂编号与同一制造单位、同一制造年月的另一只气瓶只是大小写不同', 'cylinder', id, barcode, spellings
from cylinder join (
  select upper(serial_number) as code, vendor_id, make_date, string_agg(distinct serial_number, ', ') as spellings
  from cylinder where cylinder_status <> 8 and approval_status <> 4
  group by 1, 2, 3 having min(serial_number) <> max(serial_number)) alike using (vendor_id, make_date)
where upper(serial_number) = code and cylinder_status <> 8 and approval_status <> 4
order by id;

insert into data_issue (station_id, division_code, problem, entity, record_id, record_label)
select account.station_id,
  coalesce(regulator.division_code, station.division_code, institution.division_code, department.division_code,
    (select region from qiping.installation)),
  '账号与另一个账号只是大小写不同', 'account', account.id, login_code
from qiping.account
  left join regulator on regulator.id = account.regulator_id
  left join station on station.id = account.station_id
  left join institution on institution.id = account.institution_id
  left join department on department.id = account.department_id
where upper(login_code) in (select upper(login_code) from qiping.account group by 1 having count(*) > 1)
order by account.id;
