-- The issued versions of documents. There is no foreign key, so that a version outlives its row.
create table qiping.issued_document (
  entity text collate "C" not null,
  row_id bigint not null,
  name text collate "C" not null,
  version integer not null,
  issued_at timestamptz not null,
  issuer_login text collate "C" not null,
  snapshot json not null,
  primary key (entity, row_id, name, version)
);

create trigger append_only before update or delete or truncate on qiping.issued_document
  for each statement execute function qiping.refuse_change();
