-- The few fillings that were typed at a station's desk, among all that its scales have sent.

create index filling_desk_index on filling (station_id, begin_time) where source = 'desk';
