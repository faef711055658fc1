/** Records a cylinder's history, with one row for each changed field. */
import {
  applyUpdates,
  changedValues,
  changesAny,
  createValueFormatter,
  type Draft,
  type Effect,
  type EntityRow,
  type Field,
  findOption,
  getOrThrow,
  insertUnchecked,
  storedFields,
  switchEntity,
  type Values,
  type WriteContext,
} from 'qiping/plugin';
import { savePartyCodes } from './user-units.ts';

/**
 * These fields say who changed a state and why. Every history row already says that, so they get no rows of their own.
 */
const STATE_METADATA_FIELDS = [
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

interface FieldChange {
  field: Field;
  was: string;
  is: string;
}

/** Returns a function that lists a draft's changed fields, with the old and new values formatted as text. */
export async function createChangeDescriber(
  context: WriteContext,
  drafts: Draft[],
): Promise<(draft: Draft) => FieldChange[]> {
  const fields = storedFields(context.entity).filter(
    ({ name, stamp }) =>
      !stamp && !['holds', 'givenNextDate'].includes(name) && !STATE_METADATA_FIELDS.includes(name),
  );
  const show = await createValueFormatter(
    context,
    drafts.flatMap(({ before, values }) => [before, values]),
  );
  // Restricted fields are masked, because more callers can read the history than can read those fields.
  const formatField = (field: Field, row: Values = {}): string =>
    field.personal || field.visibleTo ? '****' : show(field, row[field.name]);
  return (draft) =>
    fields
      .filter((field) => changesAny(draft, field.name))
      .map((field) => ({
        field,
        was: formatField(field, draft.before),
        is: formatField(field, draft.values),
      }));
}

export const recordChanges: Effect = async (saved, context, drafts) => {
  await savePartyCodes(saved, context, drafts);
  const edited = drafts.filter(({ before }) => before);
  const describeChanges = await createChangeDescriber(context, edited);
  const { action, auditAction = action?.title } = context;
  const operations = getOrThrow(getOrThrow(context.catalog.entities, 'cylinderChange').fields, 'operation');
  const rows = edited.flatMap((draft) => {
    const { id, statusReason } = draft.values;
    const metadata: Record<string, Values> = {
      cylinderStatus: {
        reason: statusReason,
        operation: findOption(action?.transition?.name, operations)?.value,
      },
      approvalStatus: { reason: changedValues(draft, 'auditNotice').auditNotice },
    };
    return describeChanges(draft).map(({ field, was, is }) => ({
      ...metadata[field.name],
      cylinderId: id,
      fieldTitle: field.title,
      before: was,
      after: is,
      deed: auditAction,
    }));
  });
  await insertUnchecked(context, 'cylinderChange', rows);
};

/** Updates cylinder fields that are derived from another entity's rows. The change is recorded in the history. */
export function updateDerivedCylinderFields(context: WriteContext, changes: EntityRow[]): Promise<void> {
  return applyUpdates(switchEntity(context, 'cylinder', context.action?.title), changes);
}
