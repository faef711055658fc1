/** The entities that a report groups beside its source. */
import { map, uniq } from 'lodash-es';
import { allOf, fieldsIn, inService } from '../conditions.ts';
import { typeOf } from '../field-types/index.ts';
import { isSingle } from '../fields.ts';
import type { Site } from '../load/site.ts';
import {
  ALWAYS,
  type Condition,
  type Entity,
  type Field,
  type Filter,
  type Path,
  type Side,
} from '../model.ts';
import { carriedTo, fieldBehind, pathOn } from '../report.ts';
import type { SideSpec } from '../spec.generated.ts';
import type { Linker } from './linker.ts';
import { linkWithin } from './scope.ts';
import { linkWhere } from './where.ts';

interface Source {
  where: Condition;
  groups: Field[];
  filters: Filter[];
}

function targetAt(entity: Entity, path: Path): Entity | undefined {
  return path.at(-1) === entity.id ? entity : path.at(-1)?.target;
}

/**
 * The path in the side's entity that matches a field of the source, or null if conditions on that field are ignored.
 */
function linkPath(linker: Linker, entity: Entity, field: Field, spec: SideSpec, site: Site): Path | null {
  const { name, origin } = field;
  const given = spec.fields?.[name];
  if (given === false) return null;
  if (typeof given !== 'string' && !entity.fields.has(name)) {
    if (origin.kind !== 'from')
      return site.fail(
        `${entity.name} has no "${name}". Under "fields", give the path that stands for it, or false.`,
      );
    const [first, ...rest] = origin.path as [Field, ...Path];
    const head = linkPath(linker, entity, first, spec, site);
    return head && pathOn({ entity, where: ALWAYS, paths: new Map([[first, head]]) }, [first, ...rest]);
  }
  const at = site.at('fields', name);
  const path = linker.path(entity, typeof given === 'string' ? given : name, at);
  const end = path.at(-1) as Field;
  // A day may stand for an instant: both are filtered and grouped by whole days.
  const isAlike =
    typeOf(end).sqlType(end) === typeOf(field).sqlType(field) ||
    (field.type === 'instant' && end.type === 'day');
  if (!isAlike || targetAt(entity, path) !== field.target)
    at.fail(`"${end.name}" of ${entity.name} is not the same kind of value as "${name}" of the source.`);
  return path;
}

export function linkSide(
  linker: Linker,
  { where, groups, filters }: Source,
  spec: SideSpec,
  site: Site,
): Side {
  const entity = linker.entity(spec.entity, site.at('entity'));
  const grouped = groups.map(fieldBehind);
  const fields = uniq([...grouped, ...fieldsIn(where), ...map(filters, 'field')]);
  const paths = new Map(fields.map((field) => [field, linkPath(linker, entity, field, spec, site)]));
  for (const field of grouped) {
    if (!paths.get(field)?.every(isSingle))
      site
        .at('fields', field.name)
        .fail(`The report is grouped by "${field.name}", so it needs one value here.`);
  }
  for (const { name, origin } of groups) {
    if (
      origin.kind === 'bucket' &&
      origin.size === 'hour' &&
      paths.get(origin.of)?.at(-1)?.type !== 'instant'
    )
      site
        .at('fields', name)
        .fail(`The report is grouped by the hour of "${name}", so it needs an instant here.`);
  }
  const carried = carriedTo({ entity, where: ALWAYS, paths }, where);
  const own = linkWhere(linker, entity, spec.where, site.at('where'));
  return {
    entity,
    paths,
    within: linkWithin(linker, entity, spec.within, site.at('within')),
    where: allOf(inService(entity), carried, own),
  };
}
