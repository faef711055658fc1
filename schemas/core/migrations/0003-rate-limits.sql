-- These are the columns that rate-limiter-flexible expects. A count lasts a minute, so none is carried over.
drop table qiping.call_count;

create unlogged table qiping.call_count (
  key text primary key,
  points integer not null default 0,
  -- In milliseconds since 1970.
  expire bigint
);
