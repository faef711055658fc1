/** Implements an entity's `withheld`, which hides fields of some rows from a caller who may see them on other rows. */
import { map, uniq, uniqBy } from 'lodash-es';
import { matchScopePaths, scopeOf } from './access.ts';
import { type Caller, PUBLIC } from './caller.ts';
import { allOf, fieldsIn, isSameCondition, mapPaths, pathsReadBy } from './conditions.ts';
import { getOrThrow, targetOf } from './fields.ts';
import { nodesIn } from './formula.ts';
import { ALWAYS, type Condition, type Entity, type Field, type Path } from './model.ts';

const distinctPaths = (paths: Path[]): Path[] => uniqBy(paths, (path) => map(path, 'name').join());

/** The paths to the fields whose being withheld the field inherits. */
function sourcesOf(field: Field): Path[] {
  const { kind } = field.origin;
  if (kind !== 'formula') return kind === 'cases' ? [] : pathsReadBy(field);
  // A formula also tells of the refs along its paths.
  return distinctPaths(
    pathsReadBy(field).flatMap((path) => path.map((_, index) => path.slice(0, index + 1))),
  );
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

/** The rows of a many that the caller may not read, apart from those that are theirs to read with their owner. */
function hiddenRowsOf(many: Field, caller: Caller): Condition[] {
  const target = targetOf(many);
  const back = getOrThrow(target.fields, String(many.by));
  const scope = scopeOf(target, caller);
  const ownerScope = mapPaths(scopeOf(targetOf(back), caller), (path) => [back, ...path]);
  const isCovered = scope === ALWAYS || isSameCondition(scope, ownerScope);
  const withheld = entriesFor(target, caller).filter(({ fields }) => !fields);
  return [...map(withheld, 'when'), ...(isCovered ? [] : [{ kind: 'not' as const, of: scope }])];
}

/**
 * A formula has one value for everybody, since rules depend on it. So a total that includes a hidden row is withheld,
 * and not added up without that row.
 */
function hiddenRowConditions({ origin, ignoreScope }: Field, caller: Caller): Condition[] {
  if (origin.kind !== 'formula' || ignoreScope) return [];
  const manys = nodesIn(origin.formula).flatMap((node) => (node.kind === 'aggregate' ? [node.over] : []));
  return distinctPaths(manys).flatMap((path) =>
    hiddenRowsOf(path.at(-1) as Field, caller).map((where): Condition => ({ kind: 'exists', path, where })),
  );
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
  return [...map(own, 'when'), ...inherited, ...hiddenRowConditions(field, caller)];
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
