/** Records a cylinder's history, with one row for each changed field. */
import { optionOf } from '../../../engine/schema/field-types/choice.ts';
import { named, storedFields } from '../../../engine/schema/fields.ts';
import type { Row, Values } from '../../../engine/schema/json.ts';
import type { Field } from '../../../engine/schema/model.ts';
import type { Effect } from '../../../engine/server/plugin.ts';
import { wordsFor } from '../../../engine/server/write/describe.ts';
import { changesOf, type Draft, hasChanged, type Writing } from '../../../engine/server/write/draft.ts';
import { addRows, revise, turnTo } from '../../../engine/server/write/revise.ts';
import { keepPartyCodes } from '../../units/server/user-units.ts';

/**
 * These fields say who changed a state and why. Every history row already says that, so they get no rows of their own.
 */
const ABOUT_A_STATE = [
  'statusReason',
  'statusUser',
  'statusTime',
  'isSelfStopped',
  'inspectionStationId',
  'auditNotice',
  'auditPersonName',
  'auditRegulatorName',
  'auditTime',
  'approvedTime',
  'autoAudit',
];

interface Difference {
  field: Field;
  was: string;
  is: string;
}

/** Returns a function that lists a draft's changed fields, with the old and new values formatted as text. */
export async function differences(
  writing: Writing,
  drafts: Draft[],
): Promise<(draft: Draft) => Difference[]> {
  const fields = storedFields(writing.entity).filter(
    ({ name, stamp }) =>
      !stamp && !['holds', 'givenNextDate'].includes(name) && !ABOUT_A_STATE.includes(name),
  );
  const show = await wordsFor(
    writing,
    drafts.flatMap(({ before, values }) => [before, values]),
  );
  // Restricted fields are masked, because more callers can read the history than can read those fields.
  const words = (field: Field, row: Values = {}): string =>
    field.personal || field.visibleTo ? '****' : show(field, row[field.name]);
  return (draft) =>
    fields
      .filter((field) => hasChanged(draft, field))
      .map((field) => ({ field, was: words(field, draft.before), is: words(field, draft.values) }));
}

export const recordChanges: Effect = async (saved, writing, drafts) => {
  await keepPartyCodes(saved, writing, drafts);
  const edited = drafts.filter(({ before }) => before);
  const differencesIn = await differences(writing, edited);
  const { action, deed = action?.title } = writing;
  const operations = named(named(writing.catalog.entities, 'cylinderChange').fields, 'operation');
  const rows = edited.flatMap((draft) => {
    const { id, statusReason } = draft.values;
    const about: Record<string, Values> = {
      cylinderStatus: {
        reason: statusReason,
        operation: optionOf(action?.transition?.name, operations)?.value,
      },
      approvalStatus: { reason: changesOf(draft, 'auditNotice').auditNotice },
    };
    return differencesIn(draft).map(({ field, was, is }) => ({
      ...about[field.name],
      cylinderId: id,
      fieldTitle: field.title,
      before: was,
      after: is,
      deed,
    }));
  });
  await addRows(writing, 'cylinderChange', rows);
};

/** Updates cylinder fields that are derived from another entity's rows. The change is recorded in the history. */
export function amendCylinders(writing: Writing, changes: Row[]): Promise<void> {
  return revise(turnTo(writing, 'cylinder', writing.action?.title), changes);
}
