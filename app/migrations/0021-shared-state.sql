-- What the processes that share a database must agree on.

-- The calls of an address in its current minute. A crash may forget them, so counting never waits for the disk.
create unlogged table call_count (
  subject text primary key,
  calls integer not null,
  reset_time timestamptz not null
);

-- The forms that have been opened, by the name of their validator's module.
create table form_schema (
  name text primary key,
  schema text not null
);
