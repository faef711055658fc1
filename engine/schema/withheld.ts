/** Implements an entity's `withheld`, which hides fields of some rows from a caller who may see them on other rows. */
import { map, uniq } from 'lodash-es';
import { matchScopePaths } from './access.ts';
import { type Caller, PUBLIC } from './caller.ts';
import { allOf, fieldsIn } from './conditions.ts';
import type { Condition, Entity, Field, Path } from './model.ts';

function sourcesOf({ origin }: Field): Path[] {
  if (origin.kind === 'from') return [origin.path];
  return origin.kind === 'first' ? origin.paths : [];
}

/** The entries that apply to this caller. An entry without `outside` applies to the public. */
function entriesFor({ withheld }: Entity, caller: Caller): Entity['withheld'] {
  if (caller.unscopedReason) return [];
  return withheld.flatMap((entry) => {
    if (!entry.outside) return caller.kind === PUBLIC ? entry : [];
    const path = entry.outside.get(caller.kind);
    return path
      ? { ...entry, when: allOf(entry.when, { kind: 'not', of: matchScopePaths([path], caller) }) }
      : [];
  });
}

/** The conditions under which the field is withheld, by its own entity or by an entity that it is read from. */
function withheldConditions(entity: Entity, caller: Caller, field: Field): Condition[] {
  const own = entriesFor(entity, caller).filter(({ fields }) => fields?.includes(field));
  const inherited = sourcesOf(field).flatMap((path) => {
    const refs = path.slice(0, -1);
    return withheldConditions(refs.at(-1)?.target ?? entity, caller, path.at(-1) as Field).map(
      (where): Condition => (refs.length > 0 ? { kind: 'exists', path: refs, where } : where),
    );
  });
  return [...map(own, 'when'), ...inherited];
}

const anyOf = (of: Condition[]): Condition | undefined =>
  of.length > 0 ? { kind: 'any', of: uniq(of) } : undefined;

/** The rows on which the field is blanked for this caller, or undefined if it never is. */
export function withheldWhere(entity: Entity, caller: Caller, field: Field): Condition | undefined {
  return anyOf(withheldConditions(entity, caller, field));
}

/**
 * The rows that a query may return. A row that matched a search on a withheld value would reveal that value, so it is
 * left out.
 */
export function searchableWhere(caller: Caller, entity: Entity, where: Condition): Condition | undefined {
  const wholeRows = entriesFor(entity, caller).filter(({ fields }) => !fields);
  const of = anyOf([
    ...map(wholeRows, 'when'),
    ...fieldsIn(where).flatMap((field) => withheldConditions(entity, caller, field)),
  ]);
  return of && { kind: 'not', of };
}
