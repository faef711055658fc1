/** The rows of the column settings page: one for each page, with its column configuration in the region. */
import { filter, groupBy, reject } from 'lodash-es';
import { holds } from '../../../engine/schema/access.ts';
import { changesIn, type ColumnConfig, configOf } from '../../../engine/schema/configure/columns.ts';
import { named } from '../../../engine/schema/fields.ts';
import type { Json } from '../../../engine/schema/json.ts';
import type { Page } from '../../../engine/schema/model.ts';
import { walk } from '../../../engine/schema/outline.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import { EDIT_TABLES } from '../../../engine/server/configuration.ts';
import { replaceRecords } from '../../../engine/server/database/records.ts';
import type { Context } from '../../../engine/server/platform.ts';
import { Refusal } from '../../../engine/server/refusal.ts';
import type { RowStore } from '../../../engine/server/row-store.ts';
import { originOf, placeOf, regionalId, regionalRows } from './regional.ts';

/** The page as a region inherits it from the files and from the regions above. */
function inheritedPage({ platform: { configuration } }: Context, divisionCode: string, id: string): Page {
  const columns = reject(configuration.edits.columns, { divisionCode });
  return named(configuration.catalogWith(divisionCode, { columns }).pages, id);
}

export const columnConfigs: RowStore = {
  ...regionalRows('pageName', (catalog, { platform, caller, t }, asked) => {
    const edits = groupBy(platform.configuration.edits.columns, 'page');
    // A full configuration is large, and the list of pages does not show it.
    const isWanted = asked('id').length + asked('pageName').length > 0;
    return walk(catalog.outline).flatMap(({ entry: { page, code }, above: [group] }) => {
      // Hiding the columns of an essential page such as a log would be as harmful as switching it off.
      if (!page || (page.isEssential && !holds(catalog, caller, page))) return [];
      const config = configOf(page.list.columns);
      return {
        pageName: page.id,
        menuCode: code,
        trail: `${t(group?.title ?? '')} / ${t(page.title)}`,
        columnCount: config.length,
        shownCount: filter(config, 'isDisplay').length,
        origin: originOf(edits[page.id] ?? [], catalog),
        columns: isWanted ? (config as unknown as Json) : null,
      };
    });
  }),

  async save(draft, writing) {
    const { divisionCode } = placeOf(draft, writing);
    const page = String(draft.values.pageName);
    const { columns } = inheritedPage(writing, divisionCode, page).list;
    const changes = changesIn((draft.values.columns ?? []) as Partial<ColumnConfig>[], columns);
    const shown = new Map(changes.map(({ columnCode, isDisplay }) => [columnCode, isDisplay]));
    if (!columns.some(({ name, display = true }) => shown.get(name) ?? display))
      throw new Refusal('invalid', phrase('至少要显示一列'));
    await replaceRecords(writing.db, EDIT_TABLES.columns, { divisionCode, page }, changes);
    return regionalId(divisionCode, page);
  },

  remove: ({ divisionCode, pageName: page }, { db }) =>
    replaceRecords(db, EDIT_TABLES.columns, { divisionCode, page }, []),
};
