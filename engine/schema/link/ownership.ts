/** Ties the entity of an `owned` many to its parent. It runs once every entity is linked. */
import { PUBLIC, SIGNED_IN } from '../caller.ts';
import { mapPaths } from '../conditions.ts';
import { getOrThrow, targetOf } from '../fields.ts';
import { ownedFields } from '../lines.ts';
import { type SourceLocation, tryLink } from '../load/source-location.ts';
import type { Entity, Field, Owner } from '../model.ts';
import type { Linker } from './linker.ts';

function ancestorsOf({ owner }: Entity): Entity[] {
  return owner ? [owner.entity, ...ancestorsOf(owner.entity)] : [];
}

function linkOwner(parent: Entity, many: Field, location: SourceLocation): void {
  if (many.origin.kind !== 'many') return location.fail('Only a field of type many can be "owned".');
  const lines = targetOf(many);
  if (lines.owner)
    location.fail(
      `${lines.owner.entity.name}.${lines.owner.many.name} owns the rows of ${lines.name} already. Remove one "owned".`,
    );
  if ([parent, ...ancestorsOf(parent)].includes(lines))
    location.fail(`The rows of ${lines.name} would own themselves. Remove "owned".`);
  const unwritable = [parent, lines].find(
    ({ table, appendOnly, partition }) => !table || appendOnly || partition,
  );
  if (unwritable)
    location.fail(`${unwritable.name} needs a table with neither "appendOnly" nor "partition" for this.`);
  const ref = getOrThrow(lines.fields, many.origin.by);
  if (!ref.unique) ref.index ??= true;
  lines.owner = { entity: parent, many, ref };
}

/**
 * Without a scope of their own, lines have their parent's. In one of their own, "all" is all that the parent gives, and
 * a role that the parent narrows stays narrowed.
 */
function scopeOfLines(
  { scope: declared }: Entity,
  { entity: parent, ref }: Owner,
  kinds: string[],
): Entity['scope'] {
  const inherited: Entity['scope'] = new Map(
    [...parent.scope].map(([name, paths]) => [
      name,
      paths === 'all' ? paths : paths.map((path) => [ref, ...path]),
    ]),
  );
  // Nothing becomes public without being declared so.
  const notInherited = declared.size === 0 ? [PUBLIC] : kinds;
  const scope = new Map([...inherited].filter(([name]) => !notInherited.includes(name)));
  for (const [name, paths] of declared) {
    const reach = paths === 'all' ? inherited.get(name) : paths;
    if (reach) scope.set(name, reach);
  }
  return scope;
}

/** The lines of a row that is withheld whole are withheld with it. */
function withheldWithParent({ entity: parent, ref }: Owner): Entity['withheld'] {
  return parent.withheld
    .filter(({ fields }) => !fields)
    .map(({ when, outside }) => ({
      when: mapPaths(when, (path) => [ref, ...path]),
      outside: outside && new Map([...outside].map(([kind, path]) => [kind, [ref, ...path]])),
    }));
}

export function linkOwnership(linker: Linker, entities: Entity[]): void {
  for (const parent of entities)
    for (const many of ownedFields(parent)) {
      const location = linker.documentOf(parent)?.location.at('fields', many.name, 'owned');
      if (location) tryLink(() => linkOwner(parent, many, location));
    }
  for (const entity of entities.filter(({ owner }) => !owner)) {
    const document = linker.documentOf(entity);
    if (document && !document.spec.scope) document.location.report('"scope" is missing. Add it.');
  }
  // A parent may itself be a line, and then needs its scope first.
  for (const entity of entities.toSorted(
    (one, other) => ancestorsOf(one).length - ancestorsOf(other).length,
  )) {
    if (!entity.owner) continue;
    entity.scope = scopeOfLines(entity, entity.owner, [...linker.callerKinds, SIGNED_IN]);
    entity.withheld = [...entity.withheld, ...withheldWithParent(entity.owner)];
  }
}
