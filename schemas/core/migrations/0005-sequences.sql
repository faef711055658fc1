-- The last number that each field with a "sequence" has given out in each period.
create table qiping.sequence_counter (
  field text collate "C",
  series text collate "C",
  last bigint not null,
  primary key (field, series)
);
