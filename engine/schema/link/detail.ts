import { uniqBy } from 'lodash-es';
import type { Site } from '../load/site.ts';
import type { Detail, Entity, Field, Filter, Tab, TabRows } from '../model.ts';
import type { DetailSpec, TabSpec } from '../spec.generated.ts';
import type { Endpoints } from './endpoints.ts';
import type { Linker } from './linker.ts';
import { linkColumns, linkList } from './list.ts';

function keyFilter(name: string, field: Field): Filter {
  return { name, title: field.title, field, op: 'eq', params: [name] };
}

function linkRows(linker: Linker, entity: Entity, spec: TabSpec, name: string, site: Site): TabRows {
  const { origin, target } = linker.field(entity, spec.list ?? '', site.at('list'));
  if (origin.kind !== 'many' || !target) return site.at('list').fail(`"${spec.list}" is not of type many.`);
  const list = linkList(linker, target, spec, site, `/api/detail/${entity.name}/${name}`);
  const keys = site.at('keys').each(spec.keys, (fieldName, param, at) => {
    const field = linker.field(entity, fieldName, at);
    if (field !== entity.id && !field.unique)
      at.fail(`"${fieldName}" is not unique, so it cannot name a row.`);
    return keyFilter(param, field);
  });
  const layout = spec.layout ?? 'table';
  if (layout === 'images' && !list.columns.some(({ field }) => field.type === 'file')) {
    site.at('columns').fail('A tab of images needs a column of type file.');
  }
  return {
    list,
    layout,
    by: linker.field(target, origin.by, site),
    keys: [keyFilter('Id', entity.id), ...keys],
  };
}

export function linkDetail(
  linker: Linker,
  endpoints: Endpoints,
  entity: Entity,
  spec: DetailSpec,
  site: Site,
): Detail {
  const tabs = site.at('tabs').each(spec.tabs, (tab, name, at): Tab => {
    const title = linker.text(tab.title, at.at('title'));
    if (!tab.list)
      return { name, title, columns: linkColumns(linker, entity, tab.columns, at.at('columns')) };
    const rows = linkRows(linker, entity, tab, name, at);
    endpoints.addReader(rows.list.address, { kind: 'tab', owner: entity, rows }, at);
    return { name, title, columns: rows.list.columns, rows };
  });
  const label = { name: entity.label.name, title: entity.label.title, field: entity.label };
  const record = {
    ...linkList(linker, entity, { endpoint: spec.endpoint }, site, `/api/detail/${entity.name}`),
    columns: uniqBy([label, ...tabs.flatMap((tab) => (tab.rows ? [] : tab.columns))], 'name'),
    filters: [keyFilter('Id', entity.id)],
  };
  endpoints.addReader(record.address, { kind: 'record', record }, site);
  return { title: linker.text(spec.title, site.at('title')), record, tabs };
}
