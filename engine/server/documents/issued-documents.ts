/** Stores and reads issued documents. A trigger rejects any change to one. */
import { sql } from 'kysely';
import { chunk, map } from 'lodash-es';
import { withoutScope } from '../../schema/access.ts';
import { formatInstant } from '../../schema/calendar.ts';
import { ON_CREATE } from '../../schema/document-model.ts';
import type { Transition } from '../../schema/model.ts';
import type { DocumentView } from '../../schema/view/document-view.ts';
import { queryRows } from '../database/database.ts';
import type { Context } from '../runtime.ts';
import type { Draft, WriteContext } from '../write-types.ts';
import type { Snapshot } from './snapshot.ts';
import { takeSnapshots } from './take-snapshots.ts';

/** An import issues its documents in batches, so that its memory does not grow with the file. */
const ROWS_PER_BATCH = 200;

/** One document of one row, in all its versions. */
export interface DocumentKey {
  entity: string;
  rowId: number;
  name: string;
}

/** The write has created or locked each row, so nobody else is choosing its next version. */
async function storeVersions(
  { db, entity, now, caller }: WriteContext,
  name: string,
  snapshots: Snapshot[],
): Promise<void> {
  const ids = snapshots.map(({ own }) => own.rows[0]?.id);
  await sql`
    insert into qiping.issued_document (entity, row_id, name, version, issued_at, issuer_login, snapshot)
    select ${entity.name}, given.row_id, ${name},
      (select coalesce(max(version), 0) + 1 from qiping.issued_document
        where entity = ${entity.name} and row_id = given.row_id and name = ${name}),
      ${now.toISOString()}::timestamptz, ${caller.login}, given.snapshot
    from rows from (unnest(${ids}::bigint[]), json_array_elements(${JSON.stringify(snapshots)}::json))
      as given (row_id, snapshot)`.execute(db);
}

/**
 * Issues the documents that these saved drafts are due, by their creation or by the transition that they have run. Call
 * it last in the write's transaction, so that the documents have the lines and whatever the effects have set.
 */
export async function issueDocuments(
  context: WriteContext,
  drafts: Draft[],
  transition?: Transition,
): Promise<void> {
  const { entity } = context;
  for (const template of entity.documents?.values() ?? []) {
    const { name, issuedOn } = template;
    const due = drafts.filter(({ before }) =>
      before ? transition && issuedOn.includes(transition.name) : issuedOn.includes(ON_CREATE),
    );
    const unscoped = withoutScope(context, 'an issued document is whole, and is restricted for each reader');
    for (const ids of chunk(map(due, 'values.id') as number[], ROWS_PER_BATCH))
      await storeVersions(context, name, await takeSnapshots(unscoped, entity, template, ids));
  }
}

export async function listVersions(
  { db }: Context,
  { entity, rowId, name }: DocumentKey,
): Promise<DocumentView['versions']> {
  const rows = await queryRows<{ version: number; time: Date | string }>(
    db,
    sql`select version, issued_at as time from qiping.issued_document
      where entity = ${entity} and row_id = ${rowId} and name = ${name} order by version`,
  );
  return rows.map(({ version, time }) => ({ version, issuedAt: formatInstant(new Date(time)) }));
}

export async function readVersion(
  { db }: Context,
  { entity, rowId, name }: DocumentKey,
  version: number,
): Promise<Snapshot | undefined> {
  const [row] = await queryRows<{ snapshot: Snapshot }>(
    db,
    sql`select snapshot from qiping.issued_document
      where entity = ${entity} and row_id = ${rowId} and name = ${name} and version = ${version}`,
  );
  return row?.snapshot;
}
