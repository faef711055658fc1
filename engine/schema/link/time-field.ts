/** Fields that are computed from dates. */
import { compact, last } from 'lodash-es';
import { isDate } from '../field-types/index.ts';
import { isSingleValued } from '../fields.ts';
import type { SourceLocation } from '../load/source-location.ts';
import type { Entity, Field, Path } from '../model.ts';
import type { FieldSpec } from '../spec.generated.ts';
import type { Linker } from './linker.ts';
import { restrictionsOf } from './restrictions.ts';

type TimeFieldType = Pick<Field, 'type' | 'scale' | 'visibleTo' | 'origin' | 'target'>;

const SECONDS: Record<string, number> = { s: 1, min: 60, h: 3600, d: 86_400 };

/** The latest date among the rows of a many. The latest `id` is a ref to the row that was added last. */
export function linkLatest(
  linker: Linker,
  entity: Entity,
  dotted: string,
  location: SourceLocation,
): TimeFieldType {
  const path = linker.path(entity, dotted, location);
  const end = path.at(-1) as Field;
  const several = path.filter((step) => !isSingleValued(step));
  const target = end.name === 'id' ? path.at(-2)?.target : undefined;
  if (several.length !== 1 || several[0]?.origin.kind !== 'many' || !(isDate(end) || target) || end.personal)
    location.fail(
      `"latest" takes a path through one field of type many to a date, or to "id"; "${dotted}" is not.`,
    );
  return { type: end.type, target, ...restrictionsOf(linker, [path]), origin: { kind: 'latest', path } };
}

export function linkElapsed(
  linker: Linker,
  entity: Entity,
  spec: FieldSpec,
  location: SourceLocation,
): TimeFieldType {
  const [from, to] = (spec.between ?? []).map((dotted, index) => {
    if (index === 1 && dotted === 'today') return undefined;
    const at = location.at('between', index);
    const path = linker.path(entity, dotted, at);
    const { type, personal } = path.at(-1) as Field;
    if (!path.every(isSingleValued) || !['day', 'instant'].includes(type) || personal)
      at.fail(`"between" takes fields with one day or instant; "${dotted}" is not.`);
    return path;
  }) as [Path, Path?];
  const ends = compact([last(from), last(to)]);
  const isExact = to !== undefined && ends.every(({ type }) => type === 'instant');
  const units = isExact ? Object.keys(SECONDS) : ['d'];
  const { unit = '', scale = 2 } = spec;
  if (!units.includes(unit))
    location.at('unit').fail(`The time between these needs a "unit" out of: ${units.join(', ')}.`);
  return {
    ...(isExact ? { type: 'decimal', scale } : { type: 'integer' }),
    ...restrictionsOf(linker, compact([from, to])),
    origin: { kind: 'elapsed', from, to, seconds: isExact ? SECONDS[unit] : undefined },
  };
}
