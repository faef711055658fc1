/** The actions that create, update, transition or remove rows. */
import { mapValues, some } from 'lodash-es';
import { isRequiredWithoutDefault } from '../fields.ts';
import { LinkAborted, type SourceLocation } from '../load/source-location.ts';
import type { Entity, Field, Input, WriteAction } from '../model.ts';
import type { LifecycleSpec, TransitionSpec, WriteSpec } from '../spec.generated.ts';
import type { ActionContext } from './action.ts';
import { linkExamples } from './example.ts';
import { linkStoredField } from './field.ts';
import { linkActionForm, NO_FORM } from './form.ts';
import { lifecycleSpecsOf } from './lifecycle.ts';
import type { Linker } from './linker.ts';
import { linkValue } from './literal.ts';
import { editableFields } from '../field-types/editable-fields.ts';

function linkNamedBy(linker: Linker, entity: Entity, name: string, location: SourceLocation): Field {
  const field = linkStoredField(linker, entity, name, location);
  return field.type === 'code' && !field.personal && !field.visibleTo
    ? field
    : location.fail('Rows are named by a code that every caller may see.');
}

/**
 * Links the keys that only a create has: `carry`, which pre-fills inputs from a row, and `each`, which creates several
 * rows.
 */
function linkCarryAndEach(
  { list }: ActionContext,
  spec: WriteSpec,
  inputs: Input[],
  location: SourceLocation,
): Pick<WriteAction, 'carry' | 'locks' | 'each'> {
  const names = inputs.map(({ field }) => field.name);
  location.at('carry').each(spec.carry, (column, name, at) => {
    at.expect(name, names, 'input');
    if (!some(list.columns, { name: column }))
      at.report(`The page has no column "${column}" to carry.`, 'warning');
  });
  const each = spec.each
    ? inputs[names.indexOf(location.at('each').expect(spec.each, names, 'input'))]
    : undefined;
  if (each && each.field.type !== 'code') location.at('each').fail('Only a code can be given once a line.');
  const locks = spec.locks?.map((name) =>
    location.at('locks').expect(name, Object.keys(spec.carry ?? {}), 'carried input'),
  );
  return { carry: spec.carry, locks, each };
}

/** Links the part of a write that is the same on every page. */
function linkChange(
  kind: WriteAction['kind'],
  spec: WriteSpec,
  { linker, list }: ActionContext,
  location: SourceLocation,
): Omit<WriteAction, 'path' | 'carry' | 'locks' | 'each'> {
  if (kind !== 'create' && (spec.entity ?? spec.carry ?? spec.each))
    location.fail('Only a create has "entity", "carry" and "each".');
  const entity = spec.entity ? linker.entity(spec.entity, location.at('entity')) : list.entity;
  if (entity.appendOnly) location.fail(`Only the server writes ${entity.name}. Remove this action.`);
  if (kind === 'remove' && (spec.form ?? spec.fields ?? spec.set ?? spec.clear))
    location.fail('A removal has no form and sets nothing.');
  const form = kind === 'remove' ? NO_FORM : linkActionForm(linker, entity, spec, location);
  const { inputs } = form;
  if (spec.each && form.tables.length > 0)
    location.at('each').fail('Lines belong to one row. Remove "each", or name "fields" without the lines.');
  const set = location.at('set').each(spec.set, (value, key, at) => {
    return [key, linkValue(value, linkStoredField(linker, entity, key, at), at)] as const;
  });
  const cleared = (spec.clear ?? []).map(
    (key, index) => [linkStoredField(linker, entity, key, location.at('clear', index)).name, null] as const,
  );
  const given = [...inputs.map(({ field }) => field.name), ...Object.keys(spec.set ?? {})];
  const missing =
    kind === 'create' &&
    editableFields(entity).find((field) => isRequiredWithoutDefault(field) && !given.includes(field.name));
  if (missing) location.report(`A new row needs "${missing.name}". Add it to the form, or to "set".`);
  return {
    kind,
    entity,
    method: spec.method ?? 'POST',
    also: spec.also ?? [],
    params: mapValues(spec.params, String),
    ...form,
    set: Object.fromEntries([...set, ...cleared]),
    examples: linkExamples(linker, entity, inputs, spec, location),
    effect: spec.effect && location.at('effect').expect(spec.effect, linker.parts.effects, 'effect'),
    namedBy: spec.namedBy ? linkNamedBy(linker, entity, spec.namedBy, location.at('namedBy')) : undefined,
  };
}

function linkWrite(
  kind: WriteAction['kind'],
  spec: WriteSpec,
  context: ActionContext,
  location: SourceLocation,
  name: string,
  more: Pick<WriteSpec, 'set'> = {},
): WriteAction {
  const { linker, pageId, list } = context;
  const change = linker.linkOncePerEntity(spec, list.entity, () =>
    linkChange(kind, { ...spec, ...more }, context, location),
  );
  for (const { field, inputs } of change.tables) {
    const state = field.target?.lifecycles.find(
      (each) => !each.isAlsoEditable && some(inputs, (input) => input.field === each.field),
    );
    if (state)
      location.fail(`Only a transition changes "${state.field.name}". Remove it from "${field.name}".`);
  }
  const seeds = linkCarryAndEach(context, spec, change.inputs, location);
  return { path: spec.path ?? `/api/actions/${pageId}/${name}`, ...seeds, ...change };
}

/** Links a write that is not a transition, and so may not change a lifecycle's state. */
export function linkEdit(
  kind: WriteAction['kind'],
  spec: WriteSpec,
  context: ActionContext,
  location: SourceLocation,
  name: string,
): WriteAction {
  const write = linkWrite(kind, spec, context, location, name);
  for (const { field, isAlsoEditable } of write.entity.lifecycles) {
    if (!isAlsoEditable && (field.name in write.set || write.inputs.some((input) => input.field === field)))
      location.fail(`Only a transition changes "${field.name}". Name one with "transition".`);
  }
  return write;
}

/**
 * Links an action that runs a transition. Its inputs and effects are declared in the entity, so problems are reported
 * there.
 */
export function linkTransitionAction(
  wanted: string,
  context: ActionContext,
  location: SourceLocation,
  name: string,
): WriteAction {
  const { entity } = context.list;
  const document = context.linker.documentOf(entity);
  const declared = document ? lifecycleSpecsOf(document.spec, document.location) : [];
  location.expect(
    wanted,
    declared.flatMap(([{ transitions }]) => Object.keys(transitions)),
    `transition of ${entity.name}`,
  );
  const [lifecycle, at] = declared.find(([{ transitions }]) => wanted in transitions) as [
    LifecycleSpec,
    SourceLocation,
  ];
  const spec = lifecycle.transitions[wanted] as TransitionSpec;
  const transition = entity.lifecycles
    .find(({ transitions }) => transitions.has(wanted))
    ?.transitions.get(wanted);
  if (!transition) throw new LinkAborted();
  const set = { [lifecycle.field]: spec.to };
  return { transition, ...linkWrite('update', spec, context, at.at('transitions', wanted), name, { set }) };
}
