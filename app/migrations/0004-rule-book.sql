-- The figures that every installation starts with. They come from secondary sources: see docs/rules.md.

insert into cylinder_type (name, category, other_names) values
  ('液化石油气钢瓶', 1, '液化石油气瓶,液化气钢瓶,LPG钢瓶'),
  ('钢质无缝气瓶', 2, '无缝气瓶,无缝钢瓶'),
  ('溶解乙炔气瓶', 2, '乙炔气瓶,乙炔瓶'),
  ('焊接绝热气瓶', 2, '低温绝热气瓶,杜瓦瓶'),
  ('车用压缩天然气气瓶', 3, '车用CNG气瓶,CNG气瓶'),
  ('车用液化天然气气瓶', 3, '车用LNG气瓶,LNG气瓶'),
  ('车用压缩氢气气瓶', 3, '车用氢气瓶'),
  ('车用液化石油气钢瓶', 3, '车用LPG钢瓶');

insert into medium (medium_name, other_names, by_pressure) values
  ('液化石油气', 'LPG,液化气', false),
  ('氧气', '氧,O2', true),
  ('氮气', '氮,N2', true),
  ('氩气', '氩,Ar', true),
  ('氦气', '氦,He', true),
  ('氢气', '氢,H2,压缩氢气', true),
  ('二氧化碳', 'CO2', false),
  ('氯化氢', 'HCl', false),
  ('乙炔', '溶解乙炔,C2H2', false),
  ('液氧', 'LO2,LOX', false),
  ('液氮', 'LN2', false),
  ('液氩', 'LAr', false),
  ('压缩天然气', 'CNG', true),
  ('液化天然气', 'LNG', false);

insert into service_rule (type_id, medium_id, inspection_years, service_years, assessed_years)
select cylinder_type.id, medium.id, inspection, service, assessed
from (values
  ('液化石油气钢瓶', '{液化石油气}', 4, 8, 12),
  ('钢质无缝气瓶', '{氮气,氩气,氦气}', 5, 20, null),
  ('钢质无缝气瓶', '{氧气,氢气,二氧化碳}', 3, 20, null),
  ('钢质无缝气瓶', '{氯化氢}', 2, 20, null),
  ('溶解乙炔气瓶', '{乙炔}', 3, 20, null),
  ('焊接绝热气瓶', '{液氧,液氮,液氩,液化天然气}', 3, 20, null),
  ('车用压缩天然气气瓶', '{压缩天然气}', 3, 15, null),
  ('车用液化天然气气瓶', '{液化天然气}', 3, 10, null),
  ('车用压缩氢气气瓶', '{氢气}', 3, 15, null),
  ('车用液化石油气钢瓶', '{液化石油气}', 5, 15, null)
) rule (type, media, inspection, service, assessed)
join cylinder_type on name = type
join medium on medium_name = any (media::text[])
order by 1, 2;

insert into spec (name, type_id, medium_id, volume, fill_limit, working_pressure)
select listed.name, cylinder_type.id, medium.id, volume, fill_limit, pressure
from (values
  ('YSP4.7', '液化石油气钢瓶', '液化石油气', 4.7, 1.9, 2.1),
  ('YSP12', '液化石油气钢瓶', '液化石油气', 12, 5.0, 2.1),
  ('YSP23.5', '液化石油气钢瓶', '液化石油气', 23.5, 9.8, 2.1),
  ('YSP35.5', '液化石油气钢瓶', '液化石油气', 35.5, 14.9, 2.1),
  ('YSP118', '液化石油气钢瓶', '液化石油气', 118, 49.5, 2.1),
  ('40L二氧化碳', '钢质无缝气瓶', '二氧化碳', 40, 24, 15),
  ('40L氧气', '钢质无缝气瓶', '氧气', 40, null, 15),
  ('40L氮气', '钢质无缝气瓶', '氮气', 40, null, 15),
  ('40L氩气', '钢质无缝气瓶', '氩气', 40, null, 15),
  ('车用CNG', '车用压缩天然气气瓶', '压缩天然气', null, null, 20)
) listed (name, type, medium, volume, fill_limit, pressure)
join cylinder_type on cylinder_type.name = type
join medium on medium_name = listed.medium
order by 2, 3, volume;

insert into vehicle_type (name) values ('出租车'), ('公交车'), ('货车'), ('客车'), ('私家车'), ('其他车辆');
