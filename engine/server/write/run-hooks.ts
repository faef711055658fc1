/** Calls the hooks that plugins have attached to an entity. */
import { cloneDeep, filter, isEqual, omit, omitBy, pick, union } from 'lodash-es';
import { SYSTEM } from '../../schema/caller.ts';
import { InvalidValueError } from '../../schema/field-types/field-type.ts';
import { storedFields } from '../../schema/fields.ts';
import { isEmpty, type Row, type Values } from '../../schema/json.ts';
import { ownedFields } from '../../schema/lines.ts';
import { msg } from '../../schema/messages.ts';
import { RequestError } from '../errors.ts';
import type { AttachedHooks, EntityHooks, Report, SaveEvent } from '../hooks.ts';
import {
  changesAny,
  createDraft,
  type Draft,
  type FieldProblem,
  hasChanged,
  isValidDraft,
  throwIfProblems,
  type WriteContext,
} from './draft.ts';
import { createValidator, parseInput } from './input-values.ts';
import { getStoredField } from '../query/names.ts';
import { formSchema } from '../../schema/field-types/form-schema.ts';

type HookName = keyof EntityHooks;

/** Hooks that write can trigger each other. A chain of this length is treated as a loop. */
const MAX_DEPTH = 16;

export function hooksOf({ runtime, entity }: WriteContext, name: HookName): AttachedHooks[] {
  return filter(runtime.registry.hooks, { entity: entity.name }).filter(({ hooks }) => name in hooks);
}

function createEvent(draft: Draft, row: Values): SaveEvent {
  const reportTo =
    (problems: FieldProblem[]): Report<Row> =>
    (field, message, values) =>
      void problems.push({ field: field ?? undefined, message: msg(message, values), isConflict: false });
  return {
    row: row as Row,
    before: cloneDeep(draft.before),
    changed: (...fields) => changesAny(draft, ...fields),
    reject: reportTo(draft.problems),
    warn: reportTo(draft.warnings),
  };
}

async function callHook(
  context: WriteContext,
  { plugin, entity, hooks }: AttachedHooks,
  name: HookName,
  event: SaveEvent,
): Promise<void> {
  const depth = (context.hook?.depth ?? 0) + 1;
  // A hook gets the caller's own scope, also in a write that another plugin has made without it. The system has
  // no scope to go back to.
  const caller = context.caller.kind === SYSTEM ? context.caller : omit(context.caller, 'unscopedReason');
  try {
    if (depth > MAX_DEPTH)
      throw new Error('Hooks keep setting each other off. Write only when a field has changed.');
    await hooks[name]?.(event, { ...context, caller, hook: { depth, isReadOnly: name === 'beforeSave' } });
  } catch (cause) {
    if (cause instanceof RequestError) throw cause;
    throw new Error(`The plugin ${plugin} failed in hooks.${entity}.${name}.`, { cause });
  }
}

/** What a hook has assigned must fit its field, as if the user had entered it. */
function parseAssignedValues({ entity }: WriteContext, draft: Draft, earlier: Values): void {
  const { values, problems } = draft;
  const names = union(Object.keys(values), Object.keys(earlier)).filter(
    (name) => !isEqual(values[name], earlier[name]),
  );
  if (names.length === 0) return;
  const inputs = names.map((name) => ({ field: getStoredField(entity, name), required: false }));
  problems.push(...createValidator(formSchema(inputs))(omitBy(pick(values, names), isEmpty)));
  for (const { field } of isValidDraft(draft) ? inputs : []) {
    const value = values[field.name];
    try {
      values[field.name] = isEmpty(value) ? null : parseInput(value, { ...field, addMissing: undefined });
    } catch (error) {
      if (!(error instanceof InvalidValueError)) throw error;
      problems.push({ field: field.name, message: error.phrase });
    }
  }
}

/** A rejected draft gets a problem, so that an import can go on with its other rows. */
export async function runBeforeSaveHooks(context: WriteContext, drafts: Draft[]): Promise<void> {
  for (const attached of hooksOf(context, 'beforeSave')) {
    for (const draft of drafts.filter(isValidDraft)) {
      const earlier = draft.values;
      // The draft's nested values are shared with `before`, and a hook may change them in place.
      draft.values = cloneDeep(earlier);
      await callHook(context, attached, 'beforeSave', createEvent(draft, draft.values));
      parseAssignedValues(context, draft, earlier);
      draft.values = Object.assign(earlier, draft.values);
    }
  }
}

/** The row is past validation, so a rejection throws, and the hook gets a copy that it cannot change. */
async function runLateHooks(context: WriteContext, name: HookName, drafts: Draft[]): Promise<void> {
  for (const attached of hooksOf(context, name)) {
    for (const draft of drafts) {
      await callHook(context, attached, name, createEvent(draft, Object.freeze(cloneDeep(draft.values))));
      throwIfProblems(context, 'invalid', draft.problems);
    }
  }
}

export async function runAfterSaveHooks(context: WriteContext, drafts: Draft[]): Promise<void> {
  if (hooksOf(context, 'afterSave').length === 0) return;
  const fields = [...storedFields(context.entity), ...ownedFields(context.entity)];
  const changed = drafts.filter((draft) => fields.some((field) => hasChanged(draft, field)));
  await runLateHooks(context, 'afterSave', changed);
}

export function runDeleteHooks(
  context: WriteContext,
  name: 'beforeDelete' | 'afterDelete',
  rows: Row[],
): Promise<void> {
  return runLateHooks(
    context,
    name,
    rows.map((row) => createDraft(row, row)),
  );
}
