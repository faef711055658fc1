/** The menu as rows. Pages come from files; groups and sections can be added too. */
import { randomBytes } from 'node:crypto';
import { filter, some } from 'lodash-es';
import type { MenuEdit } from '../../../engine/schema/configure/edits.ts';
import { complaint } from '../../../engine/schema/form-schema.ts';
import { isEmpty, type Json, type Values } from '../../../engine/schema/json.ts';
import type { Catalog, MenuEntry, Page } from '../../../engine/schema/model.ts';
import { menuNameOf, walk } from '../../../engine/schema/outline.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import { EDIT_TABLES } from '../../../engine/server/configuration.ts';
import { replaceRecords, selectRecords } from '../../../engine/server/database/records.ts';
import { eachDraft, type SaveRule } from '../../../engine/server/plugin.ts';
import type { RowStore } from '../../../engine/server/row-store.ts';
import { changesOf, touches, type Writing } from '../../../engine/server/write/draft.ts';
import { placeOf, regionalId, regionalRows } from './regional.ts';
import { throwSwitches } from './switches.ts';

function pagesIn(entry: MenuEntry): Page[] {
  return walk([entry]).flatMap(({ entry: { page } }) => page ?? []);
}

function entryAt({ outline }: Catalog, node: Json | undefined): MenuEntry | undefined {
  return walk(outline).find(({ entry }) => entry.node === node)?.entry;
}

async function edit(
  { db }: Writing,
  key: Pick<MenuEdit, 'divisionCode' | 'node'>,
  changes: Values,
): Promise<void> {
  const [stored = { isAdded: false }] = await selectRecords<MenuEdit>(db, EDIT_TABLES.menu, key);
  await replaceRecords(db, EDIT_TABLES.menu, key, [{ ...stored, ...changes }]);
}

export const menu: RowStore = {
  ...regionalRows('node', (catalog, { platform, t }) => {
    const divisionCode = catalog.region.code ?? '';
    const added = filter(platform.configuration.edits.menu, { divisionCode, isAdded: true });
    return walk(catalog.outline).map(({ entry, above }) => {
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

  async save(draft, writing) {
    const { values, before } = draft;
    const { divisionCode, catalog } = placeOf(draft, writing);
    const node = before ? String(before.node) : `Menu${randomBytes(4).toString('hex')}`;
    const entry = entryAt(catalog, node);
    if (entry && touches(draft, 'isValid'))
      await throwSwitches(writing, divisionCode, pagesIn(entry), values.isValid === true);
    const changes = { ...changesOf(draft, 'title', 'parent', 'position'), ...(!before && { isAdded: true }) };
    if (Object.keys(changes).length > 0) await edit(writing, { divisionCode, node }, changes);
    return regionalId(divisionCode, node);
  },

  remove: ({ divisionCode, node }, { db }) =>
    replaceRecords(db, EDIT_TABLES.menu, { divisionCode, node }, []),
};

export const menuRule: SaveRule = eachDraft((draft, writing) => {
  const { values, before, problems } = draft;
  if (!before && values.level === 3)
    problems.push({
      field: 'level',
      message: phrase('三级菜单是页面，由页面文件提供；请把已有的页面移动过来'),
    });
  if (values.level !== 1 && isEmpty(values.parent))
    problems.push({ field: 'parent', message: complaint('required') });
  const { catalog } = placeOf(draft, writing);
  values.position ??=
    ((entryAt(catalog, values.parent)?.children ?? catalog.outline).at(-1)?.position ?? 0) + 10;
});
