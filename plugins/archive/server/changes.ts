/** A cylinder's history: a row for each field that somebody has changed. */
import { sql } from 'kysely';
import { keyBy, map } from 'lodash-es';
import { optionOf } from '../../../engine/schema/field-types/choice.ts';
import { named, storedFields } from '../../../engine/schema/fields.ts';
import type { Row, Values } from '../../../engine/schema/json.ts';
import { rowsOf } from '../../../engine/server/database/database.ts';
import type { Effect } from '../../../engine/server/plugin.ts';
import { wordsFor } from '../../../engine/server/write/describe.ts';
import { draftOf, hasChanged, type Writing } from '../../../engine/server/write/draft.ts';
import { afterSave, save } from '../../../engine/server/write/save.ts';
import { insertRows, stampsOf, storedRow } from '../../../engine/server/write/store.ts';

/** These say who changed the status and why, which every row of the history says itself. */
const ABOUT_THE_STATUS = ['statusReason', 'statusUser', 'statusTime'];

export const recordChanges: Effect = async (_, writing, drafts) => {
  const edited = drafts.filter(({ before }) => before);
  const fields = storedFields(writing.entity).filter(
    ({ name, stamp }) => !stamp && !ABOUT_THE_STATUS.includes(name),
  );
  const show = await wordsFor(
    writing,
    edited.flatMap(({ before, values }) => [before, values]),
  );
  const history = named(writing.catalog.entities, 'cylinderChange');
  const operations = named(history.fields, 'operation');
  const rows = edited.flatMap((draft) =>
    fields
      .filter((field) => hasChanged(draft, field))
      .map((field) => {
        const { values, before = values } = draft;
        // The history is open to more callers than such a field is.
        const words = (row: Values): string =>
          field.personal || field.visibleTo ? '****' : show(field, row[field.name]);
        const isStatus = field.name === 'cylinderStatus';
        return {
          ...stampsOf(history, writing, 'create'),
          cylinderId: values.id,
          fieldTitle: field.title,
          before: words(before),
          after: words(values),
          deed: writing.action?.title,
          operation: isStatus ? optionOf(writing.action?.transition?.name, operations)?.value : null,
          reason: isStatus ? values.statusReason : null,
        };
      }),
  );
  await insertRows(writing.db, history, rows);
};

/** Sets fields that follow from another entity's rows, and keeps that in the history. */
export async function amendCylinders(context: Writing, changes: Row[]): Promise<void> {
  const entity = named(context.catalog.entities, 'cylinder');
  const writing = { ...context, entity };
  const byId = keyBy(changes, 'id');
  const stored = await rowsOf(
    writing.db,
    sql`select * from cylinder where id in (${sql.join(map(changes, 'id'))}) order by id for update`,
  );
  const drafts = stored
    .map((raw) => storedRow(entity, raw))
    .map((row) => draftOf({ ...row, ...byId[row.id] }, row));
  for (const draft of drafts) await save(writing, draft);
  await afterSave(writing, drafts);
}
