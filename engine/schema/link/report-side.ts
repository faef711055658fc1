/** The entities that a report groups beside its source. */
import { map, uniq } from 'lodash-es';
import { allOf, fieldsIn, notRetired } from '../conditions.ts';
import { parentNotRetired } from '../lines.ts';
import { typeOf } from '../field-types/index.ts';
import { isSingleValued } from '../fields.ts';
import type { SourceLocation } from '../load/source-location.ts';
import {
  ALWAYS,
  type Condition,
  type Entity,
  type Field,
  type Filter,
  type Path,
  type ReportSide,
} from '../model.ts';
import { conditionOnSide, underlyingField, pathOnSide } from '../report.ts';
import type { SideSpec } from '../spec.generated.ts';
import type { Linker } from './linker.ts';
import { linkWithin } from './scope.ts';
import { linkWhere } from './where.ts';

interface ReportSource {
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
function linkPath(
  linker: Linker,
  entity: Entity,
  field: Field,
  spec: SideSpec,
  location: SourceLocation,
): Path | null {
  const { name, origin } = field;
  const given = spec.fields?.[name];
  if (given === false) return null;
  if (typeof given !== 'string' && !entity.fields.has(name)) {
    if (origin.kind !== 'from')
      return location.fail(
        `${entity.name} has no "${name}". Under "fields", give the path that stands for it, or false.`,
      );
    const [first, ...rest] = origin.path as [Field, ...Path];
    const head = linkPath(linker, entity, first, spec, location);
    return head && pathOnSide({ entity, where: ALWAYS, paths: new Map([[first, head]]) }, [first, ...rest]);
  }
  const at = location.at('fields', name);
  const path = linker.path(entity, typeof given === 'string' ? given : name, at);
  const end = path.at(-1) as Field;
  // A day may stand for an instant: both are filtered and grouped by whole days.
  const isCompatible =
    typeOf(end).sqlType(end) === typeOf(field).sqlType(field) ||
    (field.type === 'instant' && end.type === 'day');
  if (!isCompatible || targetAt(entity, path) !== field.target)
    at.fail(`"${end.name}" of ${entity.name} is not the same kind of value as "${name}" of the source.`);
  return path;
}

export function linkSide(
  linker: Linker,
  { where, groups, filters }: ReportSource,
  spec: SideSpec,
  location: SourceLocation,
): ReportSide {
  const entity = linker.entity(spec.entity, location.at('entity'));
  const grouped = groups.map(underlyingField);
  const fields = uniq([...grouped, ...fieldsIn(where), ...map(filters, 'field')]);
  const paths = new Map(fields.map((field) => [field, linkPath(linker, entity, field, spec, location)]));
  for (const field of grouped) {
    if (!paths.get(field)?.every(isSingleValued))
      location
        .at('fields', field.name)
        .fail(`The report is grouped by "${field.name}", so it needs one value here.`);
  }
  for (const { name, origin } of groups) {
    if (origin.kind !== 'bucket') continue;
    const [type, at] = [paths.get(origin.of)?.at(-1)?.type, location.at('fields', name)];
    if (origin.size === 'hour' && type !== 'instant')
      at.fail(`The report is grouped by the hour of "${name}", so it needs an instant here.`);
    if (origin.size === 'week' && type === 'month')
      at.fail(`The report is grouped by the week of "${name}", so it needs a day here.`);
  }
  const inherited = conditionOnSide({ entity, where: ALWAYS, paths }, where);
  const own = linkWhere(linker, entity, spec.where, location.at('where'));
  return {
    entity,
    paths,
    within: linkWithin(linker, entity, spec.within, location.at('within')),
    where: allOf(notRetired(entity), parentNotRetired(entity), inherited, own),
  };
}
