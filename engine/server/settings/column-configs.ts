/** The rows of the column settings page: one for each page, with its column configuration in the region. */
import { filter, groupBy, reject } from 'lodash-es';
import { holdsGrant } from '../../schema/access.ts';
import { type ColumnConfig, diffColumnConfig, toColumnConfig } from '../../schema/configure/columns.ts';
import { getOrThrow } from '../../schema/fields.ts';
import type { Json } from '../../schema/json.ts';
import { flattenMenu } from '../../schema/menu-tree.ts';
import { msg } from '../../schema/messages.ts';
import type { Page } from '../../schema/model.ts';
import { EDIT_TABLES } from '../configuration.ts';
import { RequestError } from '../errors.ts';
import { replaceRecords } from '../records.ts';
import type { RowStore } from '../row-store.ts';
import type { Context } from '../runtime.ts';
import { editOrigin, regionOfDraft, regionalId, regionalRows, regionOfRow } from './regional.ts';

/** The page as a region inherits it from the files and from the regions above. */
function inheritedPage({ runtime: { configuration } }: Context, divisionCode: string, id: string): Page {
  const columns = reject(configuration.edits.columns, { divisionCode });
  return getOrThrow(configuration.catalogWith(divisionCode, { columns }).pages, id);
}

export const columnConfigs: RowStore = {
  ...regionalRows('pageName', (catalog, { runtime, caller, t }, requiredValues) => {
    const edits = groupBy(runtime.configuration.edits.columns, 'page');
    // A full configuration is large, and the list of pages does not show it.
    const isRequested = requiredValues('id').length + requiredValues('pageName').length > 0;
    return flattenMenu(catalog.menuTree).flatMap(({ entry: { page, code }, above: [group] }) => {
      // Hiding the columns of an essential page such as a log would be as harmful as switching it off.
      if (!page || page.dashboard || (page.isEssential && !holdsGrant(catalog, caller, page))) return [];
      const config = toColumnConfig(page.list.columns, t);
      return {
        pageName: page.id,
        menuCode: code,
        trail: `${t(group?.title ?? '')} / ${t(page.title)}`,
        columnCount: config.length,
        shownCount: filter(config, 'isDisplay').length,
        origin: editOrigin(edits[page.id] ?? [], catalog),
        columns: isRequested ? (config as unknown as Json) : null,
      };
    });
  }),

  async save(draft, context) {
    const { divisionCode } = regionOfDraft(draft, context);
    const page = String(draft.values.pageName);
    const { columns } = inheritedPage(context, divisionCode, page).list;
    const changes = diffColumnConfig(
      (draft.values.columns ?? []) as Partial<ColumnConfig>[],
      columns,
      context.t,
    );
    const shown = new Map(changes.map(({ columnCode, isDisplay }) => [columnCode, isDisplay]));
    if (!columns.some(({ name, display = true }) => shown.get(name) ?? display))
      throw new RequestError('invalid', msg('至少要显示一列'));
    await replaceRecords(context.db, EDIT_TABLES.columns, { divisionCode, page }, changes);
    return regionalId(divisionCode, page);
  },

  remove: (row, { db }) =>
    replaceRecords(db, EDIT_TABLES.columns, { divisionCode: regionOfRow(row), page: row.pageName }, []),
};
