/** A row holds only its latest round. Its steps keep what was entered in every form, for both sides to read. */
import { compact, difference, filter, groupBy, map, partition, uniqBy } from 'lodash-es';
import {
  changesAny,
  createValueFormatter,
  type Effect,
  type Entity,
  type EntityRow,
  type Field,
  findStoredRows,
  getDropdown,
  getOrThrow,
  insertUnchecked,
  isEmpty,
  isFile,
  type Json,
  type Values,
  withoutScope,
  type WriteAction,
  type WriteContext,
} from 'qiping/plugin';

const STEP = 'supervisionStep';

type Line = { name: string; value: string };

/** Anybody who can read the row can read its steps, so steps must not contain restricted fields. */
const isUnrestricted = ({ personal, visibleTo }: Field): boolean => !personal && !visibleTo;

/** The form's fields, with the form's titles. A checklist's answers are represented by the failed items alone. */
function enteredFields(entity: Entity, { inputs }: WriteAction): Field[] {
  return inputs
    .map(({ field, title }) =>
      field.answers ? getOrThrow(entity.fields, 'failedItems') : { ...field, title },
    )
    .filter((field) => isUnrestricted(field) && !(field.target && field.fixed));
}

/**
 * The fields that the action overwrites or clears. The state and times are left out, since the steps already show them.
 */
function overwrittenFields(entity: Entity, action: WriteAction): Field[] {
  const cleared = Object.keys(action.set).filter((name) => action.set[name] === null);
  return [...map(enteredFields(entity, action), 'name'), ...cleared]
    .map((name) => getOrThrow(entity.fields, name))
    .filter((field) => isUnrestricted(field) && field.type !== 'instant');
}

/**
 * Returns a function that formats a row's fields as text. A ref, or a code picked from a dropdown, is shown by its
 * name.
 */
async function createLineFormatter(
  context: WriteContext,
  fields: Field[],
  rows: Values[],
): Promise<(row: Values, shown: Field[]) => Line[]> {
  const show = await createValueFormatter(context, rows);
  const names = new Map<string, Json | undefined>();
  for (const { name, dropdown } of uniqBy(fields, 'name')) {
    const { entity, value } = dropdown ? getDropdown(context.catalog, dropdown) : {};
    if (!entity || !value) continue;
    for (const option of await findStoredRows(
      withoutScope(context, 'the history names options that are no longer offered'),
      entity.name,
      value.name,
      map(rows, name),
    ))
      names.set(`${name} ${String(option[value.name])}`, option[entity.label.name]);
  }
  return (row, shown) =>
    shown
      .filter(({ name }) => !isEmpty(row[name]))
      .map(({ name, title }) => ({
        name: title,
        value: String(
          names.get(`${name} ${String(row[name])}`) ??
            show(getOrThrow(context.entity.fields, name), row[name]),
        ),
      }));
}

const listFiles = (row: Values, fields: Field[]): string[] =>
  fields.flatMap(({ name }) => row[name] ?? []).map(String);

/** Every text and file key that these steps hold. */
function listRecordedValues(steps: EntityRow[] = []): string[] {
  return steps.flatMap(({ details, replaced, documents, replacedDocuments, userName }) => [
    ...map(compact([details, replaced].flat()) as Line[], 'value'),
    ...compact([documents, replacedDocuments, userName].flat()).map(String),
  ]);
}

/**
 * The station that can see the row now. Only that station can read the step, even after the row has moved to another.
 */
function findOwningStation({ scope }: Entity, row: Values): Json | undefined {
  const paths = scope.get('station');
  const [field] = (Array.isArray(paths) && paths.find(({ length }) => length === 1)) || [];
  return field && row[field.name];
}

const orNull = <T>(list: T[]): T[] | null => (list.length > 0 ? list : null);

/** Adds a step with the entered values, and with any replaced values that no earlier step has recorded. */
export const keepStep: Effect = async (rows, context, drafts) => {
  const { entity, action } = context;
  if (!action) return;
  const owner = `${entity.name}Id`;
  const [entered, overwritten] = [enteredFields(entity, action), overwrittenFields(entity, action)];
  const [files, texts] = partition(entered, isFile);
  const formatLines = await createLineFormatter(context, entered, [
    ...rows,
    ...compact(map(drafts, 'before')),
  ]);
  const earlier = groupBy(
    await findStoredRows(
      withoutScope(context, 'steps are numbered across all parties'),
      STEP,
      owner,
      map(rows, 'id'),
    ),
    owner,
  );
  await insertUnchecked(
    context,
    STEP,
    drafts.map((draft) => {
      const [row, before = {}] = [draft.values as EntityRow, draft.before];
      const recorded = listRecordedValues(earlier[row.id]);
      const [oldFiles, oldTexts] = partition(
        overwritten.filter((field) => changesAny(draft, field.name)),
        isFile,
      );
      const documents = listFiles(row, files);
      return {
        [owner]: row.id,
        stationId: findOwningStation(entity, row),
        deed: action.title,
        details: formatLines(row, texts),
        documents: orNull(documents),
        replaced: orNull(formatLines(before, oldTexts).filter(({ value }) => !recorded.includes(value))),
        replacedDocuments: orNull(difference(listFiles(before, oldFiles), documents, recorded)),
      };
    }),
  );
};

/** Runs after every write of an entity that has steps, so that no action can skip one. Creating a row needs no step. */
export const recordEveryStep: Effect = async (_, context, drafts) => {
  const changed = filter(drafts, 'before');
  if (changed.length > 0 && context.action?.effect !== 'keepStep')
    await keepStep(map(changed, 'values') as EntityRow[], context, changed);
};
