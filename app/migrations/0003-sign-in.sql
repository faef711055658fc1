-- Secrets are kept out of the account's entity, so that no page can show them.

create table credential (
  account_id bigint primary key references account,
  hash text not null,
  update_time timestamptz not null default now()
);

create table session (
  token_hash text primary key,
  account_id bigint not null references account,
  idle_seconds integer not null,
  use_time timestamptz not null default now()
);
