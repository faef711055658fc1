-- The log gains what its pages show, and from here on can only grow.

alter table "audit_log" add column "operator" text collate "C";
alter table "audit_log" add column "division_code" text collate "C";
alter table "audit_log" add column "category" text collate "C";
alter table "audit_log" add column "place" text collate "C";
alter table "audit_log" add column "deed" text collate "C";
alter table "audit_log" add column "label" text collate "C";
alter table "audit_log" add column "changes" json;
create index audit_log_time_index on "audit_log" ("time");

update audit_log set
  division_code = (select region from installation),
  category = case
    when action in ('login', 'loginFailed', 'token') then 'signIn'
    when action like '%/export' then 'export'
    else 'write' end,
  deed = case action
    when 'login' then '登录'
    when 'loginFailed' then '登录失败'
    when 'token' then '签发脚本令牌'
    when 'import' then '导入'
    else action end;
alter table audit_log alter column category set not null, alter column deed set not null;

create function refuse_change() returns trigger language plpgsql as $$
begin
  raise exception '% is append-only', tg_table_name;
end $$;

create trigger append_only before update or delete or truncate on audit_log
  for each statement execute function refuse_change();
