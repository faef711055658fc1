import { uniqBy } from 'lodash-es';
import { allOf } from '../conditions.ts';
import { isFile } from '../field-types/index.ts';
import { isSingleValued } from '../fields.ts';
import type { SourceLocation } from '../load/source-location.ts';
import {
  ALWAYS,
  type Detail,
  type Entity,
  type EventKind,
  type Field,
  type Filter,
  type Tab,
  type TabRows,
} from '../model.ts';
import type { DetailSpec, EventSpec, TabSpec } from '../spec.generated.ts';
import type { Endpoints } from './endpoints.ts';
import type { Linker } from './linker.ts';
import { linkAddress, linkColumns, linkList } from './list.ts';
import { linkWhere } from './where.ts';

/** A filter that finds a row by the exact value of a field. */
export function keyFilter(name: string, field: Field): Filter {
  return { name, title: field.title, field, op: 'eq', params: [name] };
}

/** The entity that a field of type many lists, and its ref back. */
export function linkMany(
  linker: Linker,
  entity: Entity,
  name: string,
  location: SourceLocation,
): { target: Entity; by: Field } {
  const { origin, target } = linker.field(entity, name, location);
  if (origin.kind !== 'many' || !target) return location.fail(`"${name}" is not of type many.`);
  return { target, by: linker.field(target, origin.by, location) };
}

function linkEvent(
  linker: Linker,
  owner: Entity,
  spec: EventSpec,
  name: string,
  location: SourceLocation,
): EventKind {
  const { target, by } = spec.list
    ? linkMany(linker, owner, spec.list, location.at('list'))
    : { target: owner, by: owner.id };
  const { entity, where, columns } = linkList(linker, target, spec, location, '');
  const time = linker.field(entity, spec.time, location.at('time'));
  if (!isSingleValued(time) || (time.type !== 'instant' && time.type !== 'day'))
    location.at('time').fail('An event is placed by an instant or a day.');
  const title = linker.text(spec.title, location.at('title'));
  return {
    name,
    title,
    color: spec.color,
    entity,
    columns,
    time,
    by,
    where: allOf(spec.list ? where : linkWhere(linker, owner, spec.where, location.at('where')), {
      kind: 'not',
      of: { kind: 'isNull', path: [time] },
    }),
  };
}

function linkRows(
  linker: Linker,
  entity: Entity,
  spec: TabSpec,
  name: string,
  location: SourceLocation,
): TabRows {
  const { target, by } = linkMany(linker, entity, spec.list ?? '', location.at('list'));
  const list = linkList(linker, target, spec, location, `/api/detail/${entity.name}/${name}`);
  const keys = location.at('keys').each(spec.keys, (fieldName, param, at) => {
    const field = linker.field(entity, fieldName, at);
    if (field !== entity.id && !field.unique)
      at.fail(`"${fieldName}" is not unique, so it cannot name a row.`);
    return keyFilter(param, field);
  });
  const layout = spec.layout ?? 'table';
  if (layout === 'images' && !list.columns.some(({ field }) => isFile(field))) {
    location.at('columns').fail('A tab of images needs a column of type file.');
  }
  return {
    list,
    layout,
    by,
    keys: [keyFilter('Id', entity.id), ...keys],
  };
}

export function linkDetail(
  linker: Linker,
  endpoints: Endpoints,
  entity: Entity,
  spec: DetailSpec,
  location: SourceLocation,
): Detail {
  const tabs = location.at('tabs').each(spec.tabs, (tab, name, at): Tab => {
    const title = linker.text(tab.title, at.at('title'));
    if (tab.timeline) {
      const timeline = {
        address: linkAddress(tab.endpoint, `/api/detail/${entity.name}/${name}`),
        events: at
          .at('timeline')
          .each(tab.timeline, (event, key, here) => linkEvent(linker, entity, event, key, here)),
      };
      endpoints.addReader(timeline.address, { kind: 'timeline', owner: entity, timeline }, at);
      return { name, title, columns: [], timeline };
    }
    if (!tab.columns) at.fail('"columns" is missing. Add it.');
    if (!tab.list)
      return { name, title, columns: linkColumns(linker, entity, tab.columns, at.at('columns')) };
    const rows = linkRows(linker, entity, tab, name, at);
    endpoints.addReader(rows.list.address, { kind: 'tab', owner: entity, rows }, at);
    return {
      name,
      title,
      columns: rows.list.columns,
      rows,
      shownWith: tab.shownWith && linker.field(entity, tab.shownWith, at.at('shownWith')).name,
    };
  });
  const label = { name: entity.label.name, title: entity.label.title, field: entity.label };
  const record = {
    ...linkList(linker, entity, { endpoint: spec.endpoint }, location, `/api/detail/${entity.name}`),
    // The page that offers the detail decides which rows it can show, and they may be retired.
    where: ALWAYS,
    columns: uniqBy([label, ...tabs.flatMap((tab) => (tab.rows ? [] : tab.columns))], 'name'),
    filters: [keyFilter('Id', entity.id)],
  };
  endpoints.addReader(record.address, { kind: 'record', record }, location);
  return { title: linker.text(spec.title, location.at('title')), record, tabs };
}
