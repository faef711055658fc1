/** A row holds only its latest round. Its steps keep what was entered in every form, for both sides to read. */
import { compact, difference, filter, groupBy, map, partition, uniqBy } from 'lodash-es';
import { isFile } from '../../../engine/schema/field-types/index.ts';
import { named } from '../../../engine/schema/fields.ts';
import { isEmpty, type Json, type Row, type Values } from '../../../engine/schema/json.ts';
import type { Entity, Field, Write } from '../../../engine/schema/model.ts';
import { dropdownNamed } from '../../../engine/schema/view/value-view.ts';
import type { Effect } from '../../../engine/server/plugin.ts';
import { wordsFor } from '../../../engine/server/write/describe.ts';
import { hasChanged, type Writing } from '../../../engine/server/write/draft.ts';
import { addRows, storedWith } from '../../../engine/server/write/revise.ts';

const STEP = 'supervisionStep';

type Line = { name: string; value: string };

/** Anybody who can read the row can read its steps, so steps must not contain restricted fields. */
const isForAll = ({ personal, visibleTo }: Field): boolean => !personal && !visibleTo;

/** The form's fields, with the form's titles. A checklist's answers are represented by the failed items alone. */
function enteredFields(entity: Entity, { inputs }: Write): Field[] {
  return inputs
    .map(({ field, title }) => (field.answers ? named(entity.fields, 'failedItems') : { ...field, title }))
    .filter((field) => isForAll(field) && !(field.target && field.fixed));
}

/**
 * The fields that the action overwrites or clears. The state and times are left out, since the steps already show them.
 */
function overwrittenFields(entity: Entity, action: Write): Field[] {
  const cleared = Object.keys(action.set).filter((name) => action.set[name] === null);
  return [...map(enteredFields(entity, action), 'name'), ...cleared]
    .map((name) => named(entity.fields, name))
    .filter((field) => isForAll(field) && field.type !== 'instant');
}

/**
 * Returns a function that formats a row's fields as text. A ref, or a code picked from a dropdown, is shown by its
 * name.
 */
async function linesFor(
  writing: Writing,
  fields: Field[],
  rows: Values[],
): Promise<(row: Values, shown: Field[]) => Line[]> {
  const show = await wordsFor(writing, rows);
  const names = new Map<string, Json | undefined>();
  for (const { name, dropdown } of uniqBy(fields, 'name')) {
    const { entity, value } = dropdown ? dropdownNamed(writing.catalog, dropdown) : {};
    if (!entity || !value) continue;
    for (const option of await storedWith(writing, entity.name, value.name, map(rows, name)))
      names.set(`${name} ${String(option[value.name])}`, option[entity.label.name]);
  }
  return (row, shown) =>
    shown
      .filter(({ name }) => !isEmpty(row[name]))
      .map(({ name, title }) => ({
        name: title,
        value: String(
          names.get(`${name} ${String(row[name])}`) ?? show(named(writing.entity.fields, name), row[name]),
        ),
      }));
}

const filesIn = (row: Values, fields: Field[]): string[] =>
  fields.flatMap(({ name }) => row[name] ?? []).map(String);

/** Every text and file key that these steps hold. */
function heldIn(steps: Row[] = []): string[] {
  return steps.flatMap(({ details, replaced, documents, replacedDocuments, userName }) => [
    ...map(compact([details, replaced].flat()) as Line[], 'value'),
    ...compact([documents, replacedDocuments, userName].flat()).map(String),
  ]);
}

/**
 * The station that can see the row now. Only that station can read the step, even after the row has moved to another.
 */
function stationOf({ scope }: Entity, row: Values): Json | undefined {
  const paths = scope.get('station');
  const [field] = (Array.isArray(paths) && paths.find(({ length }) => length === 1)) || [];
  return field && row[field.name];
}

const orNull = <T>(list: T[]): T[] | null => (list.length > 0 ? list : null);

/** Adds a step with the entered values, and with any replaced values that no earlier step has recorded. */
export const keepStep: Effect = async (rows, writing, drafts) => {
  const { entity, action } = writing;
  if (!action) return;
  const owner = `${entity.name}Id`;
  const [entered, overwritten] = [enteredFields(entity, action), overwrittenFields(entity, action)];
  const [files, texts] = partition(entered, isFile);
  const linesOf = await linesFor(writing, entered, [...rows, ...compact(map(drafts, 'before'))]);
  const earlier = groupBy(await storedWith(writing, STEP, owner, map(rows, 'id')), owner);
  await addRows(
    writing,
    STEP,
    drafts.map((draft) => {
      const [row, before = {}] = [draft.values as Row, draft.before];
      const held = heldIn(earlier[row.id]);
      const [oldFiles, oldTexts] = partition(
        overwritten.filter((field) => hasChanged(draft, field)),
        isFile,
      );
      const documents = filesIn(row, files);
      return {
        [owner]: row.id,
        stationId: stationOf(entity, row),
        deed: action.title,
        details: linesOf(row, texts),
        documents: orNull(documents),
        replaced: orNull(linesOf(before, oldTexts).filter(({ value }) => !held.includes(value))),
        replacedDocuments: orNull(difference(filesIn(before, oldFiles), documents, held)),
      };
    }),
  );
};

/** Runs after every write of an entity that has steps, so that no action can skip one. Creating a row needs no step. */
export const keepEveryStep: Effect = async (_, writing, drafts) => {
  const changed = filter(drafts, 'before');
  if (changed.length > 0 && writing.action?.effect !== 'keepStep')
    await keepStep(map(changed, 'values') as Row[], writing, changed);
};
