/** Lists each value of a region's merged page, with the file that set it. */
import { has } from 'lodash-es';
import { isObject, type Json, type JsonObject } from './json.ts';
import { type Document, Documents } from './load/documents.ts';
import type { Layer } from './load/layers.ts';
import { pointerTo } from './load/problem.ts';
import type { Site } from './load/site.ts';
import type { Column, Filter, Page } from './model.ts';
import type { PageSpec } from './spec.generated.ts';

export interface Explained {
  pointer: string;
  value: Json;
  file: string;
}

/** What a column or a filter takes from its field, unless the page says otherwise. */
const INHERITED = {
  columns: ['title', 'unit', 'width', 'sortable', 'blankZero'],
  filters: ['title'],
} as const;

function leavesOf(json: Json, site: Site, keys: string[]): Explained[] {
  if (!isObject(json) || Object.keys(json).length === 0)
    return [{ pointer: pointerTo(keys), value: json, file: site.place.file }];
  return site.each(json, (value, key, at) => leavesOf(value, at, [...keys, key])).flat();
}

export function explainPage(layers: Layer[], page: Page): Explained[] {
  const documents = new Documents(layers, []);
  const { spec, site } = documents.find('page', page.id) as Document<PageSpec>;
  const entity = documents.find('entity', page.list.entity.name);
  const inheritedBy = (place: keyof typeof INHERITED, { name, field }: Column | Filter): Explained[] =>
    INHERITED[place].flatMap((key) => {
      const value = field[key];
      if (value === undefined || has(spec, [place, name, key]) || site.at(place, name, key).isRemoved)
        return [];
      const file = entity?.spec.fields[field.name]
        ? entity.site.at('fields', field.name, key).place.file
        : 'built in';
      return { pointer: pointerTo([place, name, key]), value, file };
    });
  return Object.entries(spec as unknown as JsonObject).flatMap(([key, json]) => {
    if (key !== 'columns' && key !== 'filters') return leavesOf(json, site.at(key), [key]);
    return page.list[key].flatMap((entry) => [
      ...leavesOf((json as JsonObject)[entry.name] ?? {}, site.at(key, entry.name), [key, entry.name]),
      ...inheritedBy(key, entry),
    ]);
  });
}
