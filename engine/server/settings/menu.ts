/** The menu as rows. Pages come from files; groups and sections can be added too. */
import { randomBytes } from 'node:crypto';
import { filter, some } from 'lodash-es';
import { validationMessage } from '../../schema/field-types/form-schema.ts';
import { isEmpty, type Json, type Values } from '../../schema/json.ts';
import { flattenMenu, type MenuEdit, menuNameOf } from '../../schema/menu-tree.ts';
import { msg } from '../../schema/messages.ts';
import type { Catalog, MenuEntry, Page } from '../../schema/model.ts';
import { EDIT_TABLES } from '../configuration.ts';
import { eachDraft, type SaveRule } from '../plugin.ts';
import { replaceRecords, selectRecords } from '../records.ts';
import type { RowStore } from '../row-store.ts';
import { changedValues, changesAny, type WriteContext } from '../write/draft.ts';
import { regionOfDraft, regionalId, regionalRows, regionOfRow } from './regional.ts';
import { setSwitches } from './switches.ts';

function pagesIn(entry: MenuEntry): Page[] {
  return flattenMenu([entry]).flatMap(({ entry: { page } }) => page ?? []);
}

function findMenuEntry({ menuTree: outline }: Catalog, node: Json | undefined): MenuEntry | undefined {
  return flattenMenu(outline).find(({ entry }) => entry.node === node)?.entry;
}

async function saveMenuEdit(
  { db }: WriteContext,
  key: Pick<MenuEdit, 'divisionCode' | 'node'>,
  changes: Values,
): Promise<void> {
  const [stored = { isAdded: false }] = await selectRecords<MenuEdit>(db, EDIT_TABLES.menu, key);
  await replaceRecords(db, EDIT_TABLES.menu, key, [{ ...stored, ...changes }]);
}

export const menu: RowStore = {
  ...regionalRows('node', (catalog, { runtime, t }) => {
    const divisionCode = catalog.region.code ?? '';
    const added = filter(runtime.configuration.edits.menu, { divisionCode, isAdded: true });
    return flattenMenu(catalog.menuTree).map(({ entry, above }) => {
      const { node, title, code, position, children } = entry;
      const [parent, pages] = [above.at(-1)?.node, pagesIn(entry)];
      return {
        node,
        title,
        position,
        parent,
        parentId: parent && regionalId(divisionCode, parent),
        menuCode: code,
        menuName: menuNameOf(entry, t),
        trail: [...above, entry].map((each) => t(each.title)).join(' / '),
        level: above.length + 1,
        childLevel: above.length + 2,
        isValid: pages.length === 0 || pages.some(({ id }) => !catalog.disabled.has(id)),
        isEssential: pages.some(({ isEssential }) => isEssential),
        isEmpty: pages.length === 0,
        isRemovable: children.length === 0 && some(added, { node }),
      };
    });
  }),

  async save(draft, context) {
    const { values, before } = draft;
    const { divisionCode, catalog } = regionOfDraft(draft, context);
    const node = before ? String(before.node) : `Menu${randomBytes(4).toString('hex')}`;
    const entry = findMenuEntry(catalog, node);
    if (entry && changesAny(draft, 'isValid'))
      await setSwitches(context, divisionCode, pagesIn(entry), values.isValid === true);
    const changes = {
      ...changedValues(draft, 'title', 'parent', 'position'),
      ...(!before && { isAdded: true }),
    };
    if (Object.keys(changes).length > 0) await saveMenuEdit(context, { divisionCode, node }, changes);
    return regionalId(divisionCode, node);
  },

  remove: (row, { db }) =>
    replaceRecords(db, EDIT_TABLES.menu, { divisionCode: regionOfRow(row), node: row.node }, []),
};

export const menuRule: SaveRule = eachDraft((draft, context) => {
  const { values, before, problems } = draft;
  if (!before && values.level === 3)
    problems.push({
      field: 'level',
      message: msg('三级菜单是页面，由页面文件提供；请把已有的页面移动过来'),
    });
  if (values.level !== 1 && isEmpty(values.parent))
    problems.push({ field: 'parent', message: validationMessage('required') });
  const { catalog } = regionOfDraft(draft, context);
  values.position ??=
    ((findMenuEntry(catalog, values.parent)?.children ?? catalog.menuTree).at(-1)?.position ?? 0) + 10;
});
