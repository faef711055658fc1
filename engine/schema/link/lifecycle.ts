import { omit, pick } from 'lodash-es';
import type { Values } from '../json.ts';
import { tryLink, type SourceLocation } from '../load/source-location.ts';
import type { Entity, Field, Guard, Lifecycle, Party, Transition, WriteAction } from '../model.ts';
import type { EntitySpec, LifecycleSpec, PartySpec, TransitionSpec } from '../spec.generated.ts';
import { linkStoredField } from './field.ts';
import type { Linker } from './linker.ts';
import { linkValue } from './literal.ts';
import { linkScopePath } from './scope.ts';
import { linkWhere } from './where.ts';

function linkGuard(
  linker: Linker,
  entity: Entity,
  spec: Pick<PartySpec, 'when' | 'otherwise'>,
  location: SourceLocation,
): Guard {
  return {
    when: linkWhere(linker, entity, spec.when, location.at('when')),
    otherwise: linker.text(spec.otherwise, location.at('otherwise')),
  };
}

function linkTransition(
  linker: Linker,
  entity: Entity,
  state: Field,
  spec: TransitionSpec,
  name: string,
  location: SourceLocation,
): Transition {
  const to = linkValue(spec.to, state, location.at('to'));
  const staysIn = (spec.staysIn ?? []).map((value) => {
    if (!spec.from.includes(value))
      location.at('staysIn').fail(`"${value}" is not under "from". Add it there.`);
    return linkValue(value, state, location.at('staysIn'));
  });
  location.at('stamps').each(spec.stamps, (mark, key, at) => {
    const type = mark === 'time' ? 'instant' : 'text';
    if (linkStoredField(linker, entity, key, at).type !== type)
      at.fail(`This stamp needs a field of type ${type}.`);
  });
  const parties = location.at('by').each(spec.by, (party, key, at): Party => {
    linker.checkAudience([key], at);
    const scope = party.scope ? linkScopePath(linker, entity, key, party.scope, at.at('scope')) : undefined;
    return { ...linkGuard(linker, entity, party, at), name: key, scope };
  });
  return {
    ...pick(spec, 'danger', 'stamps', 'prefilled', 'leavesScope'),
    name,
    title: linker.text(spec.title, location.at('title')),
    warning: linker.text(spec.warning, location.at('warning')),
    from: {
      kind: 'in',
      path: [state],
      values: spec.from.map((value) => linkValue(value, state, location.at('from'))),
    },
    to,
    staysIn,
    field: state,
    guard: linkGuard(linker, entity, spec, location),
    parties,
    notBy: (spec.notBy ?? []).map((each) => linkStoredField(linker, entity, each, location.at('notBy'))),
  };
}

function linkLifecycle(
  linker: Linker,
  entity: Entity,
  spec: LifecycleSpec,
  location: SourceLocation,
): Lifecycle {
  const at = location.at('field');
  const field = linkStoredField(linker, entity, spec.field, at);
  const isAlsoEditable = spec.alsoEditable ?? false;
  if (field.type !== 'enum' || field.default === undefined) at.fail('The state is an enum with a "default".');
  if (!field.readOnly && !isAlsoEditable)
    at.fail(`Mark "${field.name}" as "readOnly", so that no import skips a transition.`);
  const transitions = location
    .at('transitions')
    .each(spec.transitions, (each, name, here) => linkTransition(linker, entity, field, each, name, here));
  return { field, isAlsoEditable, transitions: new Map(transitions.map((each) => [each.name, each])) };
}

/** The values that an action sets in this row. A transition does not change a state that is listed in `staysIn`. */
export function valuesSetBy({ set, transition }: WriteAction, row: Values | undefined): WriteAction['set'] {
  const stays = transition?.staysIn.some((state) => state === row?.[transition.field.name]);
  return transition && stays ? omit(set, transition.field.name) : set;
}

/** The entity's lifecycle declarations, each with its location. */
export function lifecycleSpecsOf(
  { lifecycle, lifecycles = {} }: EntitySpec,
  location: SourceLocation,
): [LifecycleSpec, SourceLocation][] {
  const more = Object.entries(lifecycles).map(([name, spec]): [LifecycleSpec, SourceLocation] => [
    spec,
    location.at('lifecycles', name),
  ]);
  return lifecycle ? [[lifecycle, location.at('lifecycle')], ...more] : more;
}

export function linkLifecycles(
  linker: Linker,
  entity: Entity,
  spec: EntitySpec,
  location: SourceLocation,
): Lifecycle[] {
  const names = new Set<string>();
  return lifecycleSpecsOf(spec, location).flatMap(([lifecycle, at]) => {
    for (const name of Object.keys(lifecycle.transitions)) {
      if (names.has(name))
        at.at('transitions', name).report(`Another lifecycle has "${name}" too. Rename one.`);
      names.add(name);
    }
    return tryLink(() => linkLifecycle(linker, entity, lifecycle, at)) ?? [];
  });
}
