/** Links what an automation writes: `forEach`, `create`, `set` and `clear`. */
import { difference, groupBy, map, size } from 'lodash-es';
import type {
  Assignment,
  Automation,
  AutomationLines,
  AutomationUpdate,
  AutomationWrite,
} from '../automation-model.ts';
import { allOf, notRetired } from '../conditions.ts';
import { editableFields } from '../field-types/editable-fields.ts';
import { isFile, isNumber, isTypeable } from '../field-types/index.ts';
import { getOrThrow, isRequiredWithoutDefault, targetOf } from '../fields.ts';
import type { SourceLocation } from '../load/source-location.ts';
import type { Entity, Field } from '../model.ts';
import type { AutomationCreateSpec, AutomationSpec, AutomationValueSpec } from '../spec.generated.ts';
import { linkDefault } from './default.ts';
import { linkStoredField } from './field.ts';
import type { Linker } from './linker.ts';
import { linkValueField } from './text-template.ts';
import { linkWhere } from './where.ts';

/** Splits a path into the refs on its way and its last name. Without refs, the way leads to the row's own id. */
function splitPath(dotted: string): { refs: string; name: string } {
  const names = dotted.split('.');
  return { refs: names.slice(0, -1).join('.') || 'id', name: names.at(-1) ?? '' };
}

function linkLines(
  linker: Linker,
  entity: Entity,
  dotted: string,
  where: AutomationSpec['where'],
  location: SourceLocation,
): AutomationLines {
  const at = location.at('forEach');
  const { origin, target } = linker.path(entity, dotted, at).at(-1) as Field;
  if (origin.kind !== 'many' || !target)
    return at.fail(`"forEach" takes a field of type many; "${dotted}" is not.`);
  return {
    entity: target,
    owner: linkValueField(linker, entity, splitPath(dotted).refs, at),
    by: getOrThrow(target.fields, origin.by),
    where: allOf(notRetired(target), linkWhere(linker, target, where, location.at('where'))),
  };
}

/** A value can be copied between two fields for which this is the same. */
function describeType(field: Field): string {
  if (field.target) return `a ref to ${field.target.name}`;
  if (isNumber(field)) return 'a number';
  return field.type === 'code' || field.type === 'text' ? 'a text' : `of type ${field.type}`;
}

/** A copy must not show what its original hides. */
function checkStaysHidden(source: Field, field: Field, location: SourceLocation): void {
  if (source.personal === 'secret') location.fail(`"${source.name}" is a secret, and cannot be copied.`);
  if (source.personal && source.personal !== field.personal)
    location.fail(`"${source.name}" is masked. Give "${field.name}" "personal": "${source.personal}" too.`);
  if (source.visibleTo && (!field.visibleTo || difference(field.visibleTo, source.visibleTo).length > 0))
    location.fail(`Not everybody may see "${source.name}". Give "${field.name}" the same "visibleTo".`);
}

function linkCopiedField(
  linker: Linker,
  from: Entity,
  dotted: string,
  field: Field,
  location: SourceLocation,
): Field {
  const path = linker.path(from, dotted, location);
  const read = linkValueField(linker, from, dotted, location);
  const source = path.at(-1)?.name === 'id' ? { ...read, target: path.at(-2)?.target ?? from } : read;
  const isAnyId = field.type === 'id' && source.target !== undefined;
  if (!isAnyId && describeType(source) !== describeType(field))
    location.fail(`"${dotted}" is ${describeType(source)}, but "${field.name}" is ${describeType(field)}.`);
  const [unknown] = difference(map(source.options, 'value'), map(field.options, 'value'));
  if (unknown !== undefined)
    location.fail(
      `"${dotted}" may be "${unknown}", which "${field.name}" does not have. Use one dictionary.`,
    );
  checkStaysHidden(source, field, location);
  return read;
}

/** `from` is the entity whose values are copied, and `entity` the one that is written. */
function linkAssignment(
  linker: Linker,
  { from, entity }: { from: Entity; entity: Entity },
  name: string,
  spec: AutomationValueSpec | null,
  location: SourceLocation,
): Assignment {
  const field = linkStoredField(linker, entity, name, location);
  if (!entity.table || entity.appendOnly) location.fail(`Only the server's code writes ${entity.name}.`);
  if (field.stamp || field.sequence || !(isTypeable(field) || isFile(field)))
    location.fail(`Only the server's code writes "${name}". Remove it.`);
  if (entity.lifecycles.some((lifecycle) => lifecycle.field === field && !lifecycle.isAlsoEditable))
    location.fail(`Only a transition changes "${name}", unless its lifecycle says "alsoEditable".`);
  if (spec === null)
    return field.required ? location.fail(`"${name}" is required, and cannot be cleared.`) : { field };
  if (typeof spec !== 'object' || spec.field === undefined)
    return { field, value: linkDefault(linker, spec, field, location) };
  if (size(spec) > 1) location.fail('"field" copies a value as it is. To compute one, copy a formula field.');
  return { field, source: linkCopiedField(linker, from, spec.field, field, location.at('field')) };
}

function linkCreate(
  linker: Linker,
  from: Entity,
  spec: AutomationCreateSpec,
  location: SourceLocation,
): AutomationWrite {
  const entity = linker.entity(spec.entity, location.at('entity'));
  const missing = editableFields(entity).find(
    (field) => isRequiredWithoutDefault(field) && !(field.name in spec.values),
  );
  if (missing) location.at('values').report(`A new ${entity.name} needs "${missing.name}". Add it.`);
  const assignments = location
    .at('values')
    .each(spec.values, (value, name, at) => linkAssignment(linker, { from, entity }, name, value, at));
  return { entity, assignments };
}

/** The assignments are grouped by the row that they change, so that each row is saved once. */
function linkUpdates(
  linker: Linker,
  from: Entity,
  { set, clear = [] }: AutomationSpec,
  location: SourceLocation,
): AutomationUpdate[] {
  const link = (value: AutomationValueSpec | null, dotted: string, at: SourceLocation): AutomationUpdate => {
    const { refs, name } = splitPath(dotted);
    if (linker.path(from, dotted, at).some(({ origin }) => origin.kind === 'many'))
      at.fail(`"${dotted}" goes through a many. Name that under "forEach", and start the path at a line.`);
    const ref = linkValueField(linker, from, refs, at);
    const entity = ref === from.id ? from : targetOf(ref);
    const assignment = linkAssignment(linker, { from, entity }, name, value, at);
    if (assignment.field.fixed === true) at.fail(`"${name}" is fixed, so it never changes.`);
    return { entity, ref, assignments: [assignment] };
  };
  const updates = [
    ...location.at('set').each(set, link),
    ...clear.map((dotted, index) => link(null, dotted, location.at('clear', index))),
  ];
  return Object.values(groupBy(updates, 'ref.name')).map((group) => ({
    ...(group[0] as AutomationUpdate),
    assignments: group.flatMap(({ assignments }) => assignments),
  }));
}

export function linkAutomationWrites(
  linker: Linker,
  entity: Entity,
  spec: AutomationSpec,
  location: SourceLocation,
): Pick<Automation, 'forEach' | 'create' | 'updates'> {
  if (spec.where && !spec.forEach)
    location
      .at('where')
      .fail('"where" chooses among the lines of "forEach". For the row itself, use "when".');
  if (spec.forEach && !(spec.set ?? spec.clear ?? spec.create))
    location.at('forEach').fail('"forEach" repeats "set" and "create". Add one of them, or remove this.');
  const forEach = spec.forEach ? linkLines(linker, entity, spec.forEach, spec.where, location) : undefined;
  const from = forEach?.entity ?? entity;
  return {
    forEach,
    create: spec.create && linkCreate(linker, from, spec.create, location.at('create')),
    updates: linkUpdates(linker, from, spec, location),
  };
}
