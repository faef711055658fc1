import { castArray } from 'lodash-es';
import { endsInCreator } from '../access.ts';
import { PUBLIC } from '../caller.ts';
import type { SourceLocation } from '../load/source-location.ts';
import type { Entity, Field, Path } from '../model.ts';
import type { EntitySpec, WithinSpec } from '../spec.generated.ts';
import type { Linker } from './linker.ts';

/** In a scope, stands for every kind of caller but the public. */
const SIGNED_IN = 'signedIn';

export function linkScopePath(
  linker: Linker,
  entity: Entity,
  kind: string,
  dotted: string,
  location: SourceLocation,
): Path {
  const path = linker.path(entity, dotted, location);
  if (kind !== PUBLIC && endsInCreator(path)) return path;
  const wanted =
    linker.parts.callerKinds[kind] ??
    location.fail(`"${kind}" has no unit to match. Give it "all", or leave it out.`);
  const { name, type, target } = path.at(-1) as Field;
  const reached = name === 'id' ? (path.at(-2)?.target ?? entity) : target;
  if ('unit' in wanted ? type !== 'ref' || reached?.name !== wanted.unit : type !== 'code') {
    location.fail(
      `For ${kind} the path must end in ${'unit' in wanted ? `a ref to ${wanted.unit}` : 'a division code'}.`,
    );
  }
  return path;
}

export function linkScope(
  linker: Linker,
  entity: Entity,
  spec: EntitySpec['scope'],
  location: SourceLocation,
): Entity['scope'] {
  const entries = location.each(spec, (reach, kind, at): [string, 'all' | Path[]] => [
    at.expect(kind, [...linker.callerKinds, SIGNED_IN], 'kind of caller'),
    reach === 'all' ? reach : castArray(reach).map((path) => linkScopePath(linker, entity, kind, path, at)),
  ]);
  const scope = new Map(entries);
  const shared = scope.get(SIGNED_IN);
  return shared
    ? new Map([...Object.keys(linker.parts.callerKinds).map((kind) => [kind, shared] as const), ...scope])
    : scope;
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
