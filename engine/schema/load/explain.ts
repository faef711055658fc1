/** Lists each value of a region's merged page, with the file that set it. */
import { has } from 'lodash-es';
import { isObject, type Json, type JsonObject } from '../json.ts';
import { type Document, Documents } from './documents.ts';
import type { Layer } from './layers.ts';
import { pointerTo } from './problem.ts';
import type { SourceLocation } from './source-location.ts';
import type { Column, Filter, Page } from '../model.ts';
import type { PageSpec } from '../spec.generated.ts';

export interface ExplainedValue {
  pointer: string;
  value: Json;
  file: string;
}

/** What a column or a filter takes from its field, unless the page says otherwise. */
const INHERITED = {
  columns: ['title', 'unit', 'width', 'sortable', 'blankZero'],
  filters: ['title'],
} as const;

function explainLeaves(json: Json, site: SourceLocation, keys: string[]): ExplainedValue[] {
  if (!isObject(json) || Object.keys(json).length === 0)
    return [{ pointer: pointerTo(keys), value: json, file: site.position.file }];
  return site.each(json, (value, key, at) => explainLeaves(value, at, [...keys, key])).flat();
}

export function explainPage(layers: Layer[], page: Page): ExplainedValue[] {
  const documents = new Documents(layers, []);
  const { spec, location: site } = documents.find('page', page.id) as Document<PageSpec>;
  const entity = documents.find('entity', page.list.entity.name);
  const inheritedBy = (section: keyof typeof INHERITED, { name, field }: Column | Filter): ExplainedValue[] =>
    INHERITED[section].flatMap((key) => {
      const value = field[key];
      if (value === undefined || has(spec, [section, name, key]) || site.at(section, name, key).isRemoved)
        return [];
      const file = entity?.spec.fields[field.name]
        ? entity.location.at('fields', field.name, key).position.file
        : 'built in';
      return { pointer: pointerTo([section, name, key]), value, file };
    });
  return Object.entries(spec as unknown as JsonObject).flatMap(([key, json]) => {
    if (key !== 'columns' && key !== 'filters') return explainLeaves(json, site.at(key), [key]);
    return page.list[key].flatMap((entry) => [
      ...explainLeaves((json as JsonObject)[entry.name] ?? {}, site.at(key, entry.name), [key, entry.name]),
      ...inheritedBy(key, entry),
    ]);
  });
}
