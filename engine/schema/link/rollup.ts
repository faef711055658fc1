import { compact, intersection, union } from 'lodash-es';
import { isNumber, typeOf } from '../field-types/index.ts';
import { tryLink, type SourceLocation } from '../load/source-location.ts';
import type { Entity, Field, Rollup } from '../model.ts';
import type { EntitySpec } from '../spec.generated.ts';
import { linkStoredField } from './field.ts';
import type { Linker } from './linker.ts';

function linkRollup(
  linker: Linker,
  entity: Entity,
  spec: NonNullable<EntitySpec['rollup']>,
  location: SourceLocation,
  suffix: string,
): Rollup {
  const fields = (key: 'by' | 'filled' | 'sums', accepts: (field: Field) => boolean): Field[] =>
    (spec[key] ?? []).flatMap(
      (name, index) =>
        tryLink(() => {
          const at = location.at(key, index);
          linker.skipIfRemoved(entity, name, at);
          const field = linkStoredField(linker, entity, name, at);
          return accepts(field)
            ? field
            : at.fail(`A field of type ${field.type} cannot stand under "${key}".`);
        }) ?? [],
    );
  const time = spec.time ? linkStoredField(linker, entity, spec.time, location.at('time')) : undefined;
  if (time && !(['instant', 'day'].includes(time.type) && time.required))
    location.at('time').fail('The time of a roll-up is a required instant or day.');
  const by = fields('by', (field) => field.type !== 'instant' && typeOf(field).operators.length > 0);
  const filled = fields('filled', ({ type }) => type !== 'tags' && type !== 'boolean');
  const sums = fields('sums', isNumber);
  const [duplicate] = intersection(filled, compact([time, ...by, ...sums]));
  if (duplicate) location.at('filled').fail(`"${duplicate.name}" is kept already. Remove it here.`);
  if (!spec.lastOf) return { suffix, time, by, filled, sums };
  const at = location.at('lastOf');
  linker.skipIfRemoved(entity, spec.lastOf, at);
  const lastOf = linkStoredField(linker, entity, spec.lastOf, at);
  if (!['ref', 'code'].includes(lastOf.type))
    at.fail(`"lastOf" takes a ref or a code; "${lastOf.name}" is not.`);
  if (!time || filled.length + sums.length > 0)
    at.fail('A roll-up with "lastOf" needs a "time", and keeps neither "filled" nor "sums".');
  return { suffix, time, lastOf, by: union([lastOf], by), filled, sums };
}

/** Returns the roll-ups in the order in which queries try them. */
export function linkRollups(
  linker: Linker,
  entity: Entity,
  { rollup, rollups }: EntitySpec,
  location: SourceLocation,
): Rollup[] {
  const first = tryLink(() => rollup && linkRollup(linker, entity, rollup, location.at('rollup'), ''));
  const more = location
    .at('rollups')
    .each(rollups, (spec, name, at) => linkRollup(linker, entity, spec, at, `_${name}`));
  return compact([first, ...more]);
}
