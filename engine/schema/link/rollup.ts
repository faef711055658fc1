import { compact, intersection, union } from 'lodash-es';
import { isNumber, typeOf } from '../field-types/index.ts';
import { attempt, type Site } from '../load/site.ts';
import type { Entity, Field, Rollup } from '../model.ts';
import type { EntitySpec } from '../spec.generated.ts';
import { linkStoredField } from './field.ts';
import type { Linker } from './linker.ts';

function linkRollup(
  linker: Linker,
  entity: Entity,
  spec: NonNullable<EntitySpec['rollup']>,
  site: Site,
  suffix: string,
): Rollup {
  const fields = (key: 'by' | 'filled' | 'sums', fits: (field: Field) => boolean): Field[] =>
    (spec[key] ?? []).flatMap(
      (name, index) =>
        attempt(() => {
          const at = site.at(key, index);
          linker.expectKept(entity, name, at);
          const field = linkStoredField(linker, entity, name, at);
          return fits(field) ? field : at.fail(`A field of type ${field.type} cannot stand under "${key}".`);
        }) ?? [],
    );
  const time = spec.time ? linkStoredField(linker, entity, spec.time, site.at('time')) : undefined;
  if (time && !(['instant', 'day'].includes(time.type) && time.required))
    site.at('time').fail('The time of a roll-up is a required instant or day.');
  const by = fields('by', (field) => field.type !== 'instant' && typeOf(field).operators.length > 0);
  const filled = fields('filled', ({ type }) => type !== 'tags' && type !== 'boolean');
  const sums = fields('sums', isNumber);
  const [twice] = intersection(filled, compact([time, ...by, ...sums]));
  if (twice) site.at('filled').fail(`"${twice.name}" is kept already. Remove it here.`);
  if (!spec.lastOf) return { suffix, time, by, filled, sums };
  const at = site.at('lastOf');
  linker.expectKept(entity, spec.lastOf, at);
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
  site: Site,
): Rollup[] {
  const first = attempt(() => rollup && linkRollup(linker, entity, rollup, site.at('rollup'), ''));
  const more = site
    .at('rollups')
    .each(rollups, (spec, name, at) => linkRollup(linker, entity, spec, at, `_${name}`));
  return compact([first, ...more]);
}
