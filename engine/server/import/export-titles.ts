/** The headers that an entity's pages give their exports, so that an exported file can be imported again. */
import { map, maxBy, uniq } from 'lodash-es';
import { normalizeName } from '../../schema/field-types/field-type.ts';
import type { Catalog, Column, Entity, Field } from '../../schema/model.ts';
import type { Translate } from '../../schema/messages.ts';
import { translatorFor } from '../../schema/translations.ts';
import { titleWithUnit } from '../../schema/view/value-view.ts';
import { catalogFor, type Context } from '../runtime.ts';

/**
 * The export titles of one page in one language. Each normalized title maps to the field that it is imported as, or
 * else to the field that it shows.
 */
export type ExportTitles = Map<string, Field>;

function importedAs({ field: shown }: Column, fields: Field[]): Field {
  const [ref, label] = shown.origin.kind === 'from' ? shown.origin.path : [];
  const name = ref && label === ref.target?.label ? ref.name : shown.name;
  return fields.find((field) => field.name === name || field.shownAs === name) ?? shown;
}

function titlesOf(columns: Column[], fields: Field[], t: Translate): ExportTitles {
  const titles: ExportTitles = new Map();
  const shared = new Set<string>();
  for (const column of columns) {
    const title = titleWithUnit(column.title, column.unit, t);
    const field = importedAs(column, fields);
    for (const key of uniq([title, t(column.group ?? '') + title].map(normalizeName))) {
      if (titles.has(key) && titles.get(key) !== field) shared.add(key);
      titles.set(key, field);
    }
  }
  for (const key of shared) titles.delete(key);
  return titles;
}

/** The caller's own titles come first. A file may also be from another region, or from before a column was renamed. */
export function exportTitles({ runtime, catalog }: Context, entity: Entity, fields: Field[]): ExportTitles[] {
  const { edits, published } = runtime.configuration;
  const pagesIn = ({ pages }: Catalog): Column[][] =>
    [...pages.values()]
      .filter((page) => page.export && !page.report && page.list.entity.name === entity.name)
      .map(({ list }) => list.columns);
  const renamed = edits.columns.filter(
    ({ columnName, page }) => columnName && catalog.pages.get(page)?.list.entity.name === entity.name,
  );
  const catalogs = [
    catalog,
    published.schemas.catalog(catalog.region.code),
    ...uniq(map(renamed, 'divisionCode')).map((region) => catalogFor(runtime, region)),
  ];
  const languages = catalog.languages.map((language) => translatorFor(catalog, language));
  return uniq(catalogs.flatMap(pagesIn)).flatMap((columns) =>
    languages.map((t) => titlesOf(columns, fields, t)),
  );
}

/**
 * Finds the page that exported these headers. It must have them all, or more of them than the `known` count that match
 * field names.
 */
export function findSourcePage(
  pages: ExportTitles[],
  headers: string[],
  known: number,
): ExportTitles | undefined {
  const keys = headers.filter(Boolean).map(normalizeName);
  const matches = (titles: ExportTitles | undefined): number => keys.filter((key) => titles?.has(key)).length;
  const best = maxBy(pages, matches);
  return matches(best) > known || matches(best) === keys.length ? best : undefined;
}
