alter table "host" add column "amap_security_js_code" text collate "C";

-- A picture is public only once somebody has published it. Those that the public sees already stay published.
alter table "file" add column "upload_user" text collate "C";
alter table "file" add column "state" text collate "C" not null default 'published';
alter table "file" alter column "state" set default 'internal';
alter table "file" add column "publish_user" text collate "C";
alter table "file" add column "publish_time" timestamp with time zone;
alter table "file" add column "withdraw_reason" text collate "C";
alter table "file" add column "withdraw_user" text collate "C";
alter table "file" add column "withdraw_time" timestamp with time zone;

-- A role's grant says whether it was for a page made in the designer. Only an edit that makes a page names its entity.
-- Escapes are blanked first, since PostgreSQL's JSON operators refuse \u0000.
alter table role_edit add column designed_pages json not null default '[]';
update role_edit set designed_pages = made.pages
from (
  select name, json_agg(distinct page) as pages
  from role_edit, page_edit
  where pages -> page is not null
    and regexp_replace(patch::text, '\\u[0-9a-f]{4}', '\\u0020', 'gi')::json -> 'source' -> 'entity' is not null
  group by name
) made
where made.name = role_edit.name;

-- The administrator who was shown the one-time password that this one is, or comes from.
alter table credential add column issuer_login text;
