-- Uploads that no saved form names yet.
create table qiping.pending_upload (
  key text collate "C" primary key,
  login text collate "C" not null,
  bytes integer not null,
  time timestamptz not null default now()
);
create index pending_upload_login_index on qiping.pending_upload (login);

-- The writes that came with an Idempotency-Key, so that a retry gets the first answer.
-- The key itself is not stored: `id` and `fingerprint` are hashed with it, and `reply` is encrypted under it.
create table qiping.idempotency_key (
  id text collate "C" primary key,
  fingerprint text not null,
  owner text not null,
  state text not null default 'started',
  reply text,
  time timestamptz not null default now()
);
create index idempotency_key_time_index on qiping.idempotency_key (time);

-- Logins are compared in upper case, and keep their spelling.
create index account_login_code_upper on qiping.account (upper("login_code"));

-- A role's grant says whether it was for a page made in the designer. Only an edit that makes a page names its entity.
-- Escapes are blanked first, since PostgreSQL's JSON operators refuse \u0000.
alter table qiping.role_edit add column designed_pages json not null default '[]';
update qiping.role_edit set designed_pages = made.pages
from (
  select name, json_agg(distinct page) as pages
  from qiping.role_edit, qiping.page_edit
  where pages -> page is not null
    and regexp_replace(patch::text, '\\u[0-9a-f]{4}', '\\u0020', 'gi')::json -> 'source' -> 'entity' is not null
  group by name
) made
where made.name = role_edit.name;

-- The administrator who was shown the one-time password that this one is, or comes from.
alter table qiping.credential add column issuer_login text;

-- In an upgraded database, these two functions still name tables without their schema.

create or replace function qiping.raise_revision() returns trigger language plpgsql as $$
begin
  update qiping.revision set number = number + 1;
  return null;
end $$;

create or replace function qiping.subtree(tree text, parent text, roots bigint[]) returns setof bigint
language plpgsql stable parallel safe rows 10 as $$
begin
  return query execute format(
    'with recursive below (id) as (select unnest($1) union select child.id from %s child join below on child.%I = below.id)
    select id from below', tree::regclass, parent) using roots;
end $$;

-- Lists and reports sort text with this collation: in Unicode's order, or by bytes on a server without ICU.
-- A module for a language with an order of its own replaces it.
do $$
begin
  create collation qiping.text_order (provider = icu, locale = 'und');
exception when feature_not_supported then
  create collation qiping.text_order from "C";
end $$;
