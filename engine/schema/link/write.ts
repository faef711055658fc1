/** The actions that create, update, transition or remove rows. */
import { mapValues, some } from 'lodash-es';
import { editableFields, needsValue } from '../fields.ts';
import { Broken, type Site } from '../load/site.ts';
import type { Entity, Field, Input, Write } from '../model.ts';
import type { LifecycleSpec, TransitionSpec, WriteSpec } from '../spec.generated.ts';
import type { ActionContext } from './action.ts';
import { linkExamples } from './example.ts';
import { linkStoredField } from './field.ts';
import { linkActionForm } from './form.ts';
import { lifecycleSpecsOf } from './lifecycle.ts';
import type { Linker } from './linker.ts';
import { linkValue } from './literal.ts';

function linkName(linker: Linker, entity: Entity, name: string, site: Site): Field {
  const field = linkStoredField(linker, entity, name, site);
  return field.type === 'code' && !field.personal && !field.visibleTo
    ? field
    : site.fail('Rows are named by a code that every caller may see.');
}

/**
 * Links the keys that only a create has: `carry`, which pre-fills inputs from a row, and `each`, which creates several
 * rows.
 */
function linkSeeds(
  { list }: ActionContext,
  spec: WriteSpec,
  inputs: Input[],
  site: Site,
): Pick<Write, 'carry' | 'each'> {
  const names = inputs.map(({ field }) => field.name);
  site.at('carry').each(spec.carry, (column, name, at) => {
    at.expect(name, names, 'input');
    if (!some(list.columns, { name: column }))
      at.report(`The page has no column "${column}" to carry.`, 'warning');
  });
  const each = spec.each
    ? inputs[names.indexOf(site.at('each').expect(spec.each, names, 'input'))]
    : undefined;
  if (each && each.field.type !== 'code') site.at('each').fail('Only a code can be given once a line.');
  return { carry: spec.carry, each };
}

/** Links the part of a write that is the same on every page. */
function linkChange(
  kind: Write['kind'],
  spec: WriteSpec,
  { linker, list }: ActionContext,
  site: Site,
): Omit<Write, 'path' | 'carry' | 'each'> {
  if (kind !== 'create' && (spec.entity ?? spec.carry ?? spec.each))
    site.fail('Only a create has "entity", "carry" and "each".');
  const entity = spec.entity ? linker.entity(spec.entity, site.at('entity')) : list.entity;
  if (entity.appendOnly) site.fail(`Only the server writes ${entity.name}. Remove this action.`);
  if (kind === 'remove' && (spec.form ?? spec.fields ?? spec.set ?? spec.clear))
    site.fail('A removal has no form and sets nothing.');
  const inputs = kind === 'remove' ? [] : linkActionForm(linker, entity, spec, site);
  const set = site.at('set').each(spec.set, (value, key, at) => {
    return [key, linkValue(value, linkStoredField(linker, entity, key, at), at)] as const;
  });
  const cleared = (spec.clear ?? []).map(
    (key, index) => [linkStoredField(linker, entity, key, site.at('clear', index)).name, null] as const,
  );
  const given = [...inputs.map(({ field }) => field.name), ...Object.keys(spec.set ?? {})];
  const lacking =
    kind === 'create' &&
    editableFields(entity).find((field) => needsValue(field) && !given.includes(field.name));
  if (lacking) site.report(`A new row needs "${lacking.name}". Add it to the form, or to "set".`);
  return {
    kind,
    entity,
    method: spec.method ?? 'POST',
    also: spec.also ?? [],
    params: mapValues(spec.params, String),
    inputs,
    set: Object.fromEntries([...set, ...cleared]),
    examples: linkExamples(linker, entity, inputs, spec, site),
    effect: spec.effect && site.at('effect').expect(spec.effect, linker.parts.effects, 'effect'),
    namedBy: spec.namedBy ? linkName(linker, entity, spec.namedBy, site.at('namedBy')) : undefined,
  };
}

function linkWrite(
  kind: Write['kind'],
  spec: WriteSpec,
  context: ActionContext,
  site: Site,
  name: string,
  more: Pick<WriteSpec, 'set'> = {},
): Write {
  const { linker, pageId, list } = context;
  const change = linker.shared(spec, list.entity, () =>
    linkChange(kind, { ...spec, ...more }, context, site),
  );
  const { carry, each } = linkSeeds(context, spec, change.inputs, site);
  return { path: spec.path ?? `/api/actions/${pageId}/${name}`, carry, each, ...change };
}

/** Links a write that is not a transition, and so may not change a lifecycle's state. */
export function linkEdit(
  kind: Write['kind'],
  spec: WriteSpec,
  context: ActionContext,
  site: Site,
  name: string,
): Write {
  const write = linkWrite(kind, spec, context, site, name);
  for (const { field, isAlsoEditable } of write.entity.lifecycles) {
    if (!isAlsoEditable && (field.name in write.set || write.inputs.some((input) => input.field === field)))
      site.fail(`Only a transition changes "${field.name}". Name one with "transition".`);
  }
  return write;
}

/**
 * Links an action that runs a transition. Its inputs and effects are declared in the entity, so problems are reported
 * there.
 */
export function linkMove(wanted: string, context: ActionContext, site: Site, name: string): Write {
  const { entity } = context.list;
  const document = context.linker.documentOf(entity);
  const declared = document ? lifecycleSpecsOf(document.spec, document.site) : [];
  site.expect(
    wanted,
    declared.flatMap(([{ transitions }]) => Object.keys(transitions)),
    `transition of ${entity.name}`,
  );
  const [lifecycle, at] = declared.find(([{ transitions }]) => wanted in transitions) as [
    LifecycleSpec,
    Site,
  ];
  const spec = lifecycle.transitions[wanted] as TransitionSpec;
  const transition = entity.lifecycles
    .find(({ transitions }) => transitions.has(wanted))
    ?.transitions.get(wanted);
  if (!transition) throw new Broken();
  const set = { [lifecycle.field]: spec.to };
  return { transition, ...linkWrite('update', spec, context, at.at('transitions', wanted), name, { set }) };
}
