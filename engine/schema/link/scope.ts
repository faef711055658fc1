import { castArray, union, without } from 'lodash-es';
import { MANAGER, ORDINARY, PUBLIC, SIGNED_IN } from '../caller.ts';
import { LinkAborted, type SourceLocation } from '../load/source-location.ts';
import type { Entity, Field, Path } from '../model.ts';
import { endsInAccount, endsInCreator, roleScopeKey } from '../scope-paths.ts';
import type { EntitySpec, WithinSpec } from '../spec.generated.ts';
import type { Linker } from './linker.ts';

export function linkScopePath(
  linker: Linker,
  entity: Entity,
  kind: string,
  dotted: string,
  location: SourceLocation,
): Path {
  const path = linker.path(entity, dotted, location);
  if (kind !== PUBLIC && (endsInCreator(path) || endsInAccount(path))) return path;
  const { documents } = linker;
  if (!documents.names('organisation').includes(kind)) {
    location.expect(kind, [...linker.callerKinds, SIGNED_IN], 'kind of caller');
    location.fail(`"${kind}" has no unit to match. Give it "all", or leave it out.`);
  }
  const wanted = documents.find('organisation', kind)?.spec;
  // A mistake in the organisation's own file is reported there.
  if (!wanted || !documents.find('entity', wanted.entity)) throw new LinkAborted();
  const { name, type, target } = path.at(-1) as Field;
  const reached = name === 'id' ? (path.at(-2)?.target ?? entity) : target;
  if (wanted.byRegion ? type !== 'code' : type !== 'ref' || reached?.name !== wanted.entity)
    location.fail(
      `For ${kind} the path must end in ${wanted.byRegion ? "a region's code" : `a ref to ${wanted.entity}`}.`,
    );
  return path;
}

/** Links a role's entry, which narrows the rows of the role's kind. */
function linkRoleScope(
  linker: Linker,
  entity: Entity,
  spec: NonNullable<EntitySpec['scope']>,
  role: string,
  location: SourceLocation,
): Path[] {
  const kind = linker.documents.find('role', role)?.spec.kind ?? ORDINARY;
  if (kind === MANAGER) location.fail('A manager sees every row. Remove this entry.');
  if (!spec[kind] && !spec[SIGNED_IN])
    location.fail(
      `A role only narrows the rows of its kind, and "${kind}" has none. Add "${kind}" to the scope.`,
    );
  if (spec[role] === 'all')
    location.fail(`Without an entry, the role sees all that "${kind}" sees. Remove this entry.`);
  return castArray(spec[role] ?? []).map((path) => linkScopePath(linker, entity, kind, path, location));
}

export function linkScope(
  linker: Linker,
  entity: Entity,
  spec: EntitySpec['scope'] = {},
  location: SourceLocation,
): Entity['scope'] {
  const kinds = [...linker.callerKinds, SIGNED_IN];
  const entries = location.each(spec, (reach, name, at): [string, 'all' | Path[]] => {
    // A name that is both a kind and a role means the kind.
    if (!kinds.includes(name) && linker.documents.find('role', name))
      return [roleScopeKey(name), linkRoleScope(linker, entity, spec, name, at)];
    at.expect(name, union(kinds, linker.documents.names('role')), 'kind of caller');
    return [
      name,
      reach === 'all' ? reach : castArray(reach).map((path) => linkScopePath(linker, entity, name, path, at)),
    ];
  });
  const scope = new Map(entries);
  const shared = scope.get(SIGNED_IN);
  const signedIn = without(linker.callerKinds, MANAGER, PUBLIC);
  return shared ? new Map([...signedIn.map((kind) => [kind, shared] as const), ...scope]) : scope;
}

export function linkWithin(
  linker: Linker,
  entity: Entity,
  spec: WithinSpec | undefined,
  location: SourceLocation,
): Map<string, Path> {
  return new Map(
    location.each(
      spec,
      (dotted, kind, at) => [kind, linkScopePath(linker, entity, kind, dotted, at)] as const,
    ),
  );
}
