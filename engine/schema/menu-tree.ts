/** Builds a region's full menu, which has three levels: groups, sections and pages. */
import { chunk, filter, groupBy, sortBy, uniq } from 'lodash-es';
import type { MenuEntry, Page } from './model.ts';
import type { Translate } from './messages.ts';
import type { MenuSpec } from './spec.generated.ts';

/** Leaves room to move an entry between two others. */
const POSITION_STEP = 10;

/**
 * A menu code has three digits for each level. A section with more pages continues in a second section of the same
 * name.
 */
const MAX_SIBLINGS = 999;

interface FlatEntry extends Omit<MenuEntry, 'code' | 'children'> {
  /** Empty for a group. */
  parent: string;
  level: number;
}

const groupOf = ({ id }: Page): string => id.slice(0, id.indexOf('/'));

function declaredEntries({ groups, sections }: MenuSpec, pages: Page[]): FlatEntry[] {
  const bySection = groupBy(sortBy(pages, 'order'), (page) => `${groupOf(page)}:${page.section}`);
  const positionEntries = (
    parent: string,
    level: number,
    entries: Pick<FlatEntry, 'node' | 'title' | 'page'>[],
  ): FlatEntry[] =>
    entries.map((entry, index) => ({ ...entry, parent, level, position: (index + 1) * POSITION_STEP }));
  const names = sortBy(
    uniq([...Object.keys(groups), ...pages.map(groupOf)]),
    (name) => groups[name]?.last === true,
  );
  const sectionsOf = (group: string): FlatEntry[] =>
    positionEntries(
      group,
      2,
      Object.entries(sections)
        .map(([name, { title }]) => ({ node: `${group}:${name}`, title }))
        .filter(({ node }) => bySection[node]),
    );
  return [
    ...positionEntries(
      '',
      1,
      names.map((node) => ({ node, title: groups[node]?.title ?? node })),
    ),
    ...names.flatMap(sectionsOf),
    ...Object.entries(bySection).flatMap(([section, inside]) =>
      positionEntries(
        section,
        3,
        inside.map((page) => ({ node: page.id, title: page.title, page })),
      ),
    ),
  ];
}

/** An entry that was moved under a parent that does not exist stays where the files put it. */
function applyEdits(placed: Map<string, FlatEntry>, edits: MenuEdit[]): void {
  for (const { node, parent } of sortBy(filter(edits, 'isAdded'), ({ parent }) => parent !== null)) {
    if (parent === null || placed.get(parent)?.level === 1)
      placed.set(node, { node, title: node, parent: parent ?? '', level: parent ? 2 : 1, position: 0 });
  }
  for (const { node, title, parent, position } of edits) {
    const entry = placed.get(node);
    if (!entry) continue;
    if (parent && placed.get(parent)?.level === entry.level - 1) entry.parent = parent;
    entry.title = title ?? entry.title;
    entry.position = position ?? entry.position;
  }
}

export function buildMenuTree(menu: MenuSpec, pages: Map<string, Page>, edits: MenuEdit[] = []): MenuEntry[] {
  const placed = new Map(declaredEntries(menu, [...pages.values()]).map((entry) => [entry.node, entry]));
  applyEdits(placed, edits);
  const byParent = new Map(Object.entries(groupBy(sortBy([...placed.values()], 'position'), 'parent')));
  const assignCodes = (siblings: FlatEntry[], parentCode: string): MenuEntry[] =>
    siblings
      .flatMap((entry) => {
        const [first = [], ...more] = chunk(byParent.get(entry.node), MAX_SIBLINGS);
        return [first, ...more].map((below, part) => ({
          ...entry,
          node: entry.node + '+'.repeat(part),
          below,
        }));
      })
      .map(({ node, title, position, page, below }, index) => {
        const code = parentCode + String(index + 1).padStart(3, '0');
        return { node, title, position, page, code, children: assignCodes(below, code) };
      });
  return assignCodes(byParent.get('') ?? [], '');
}

/** Lists every entry with its ancestors, parents first. */
export function flattenMenu(
  entries: MenuEntry[],
  above: MenuEntry[] = [],
): { entry: MenuEntry; above: MenuEntry[] }[] {
  return entries.flatMap((entry) => [{ entry, above }, ...flattenMenu(entry.children, [...above, entry])]);
}

/** Keeps the pages that match, and removes the branches that become empty. */
export function filterMenu(entries: MenuEntry[], predicate: (page: Page) => boolean): MenuEntry[] {
  return entries
    .map((entry) => ({ ...entry, children: filterMenu(entry.children, predicate) }))
    .filter(({ page, children }) => (page ? predicate(page) : children.length > 0));
}

/** The menu name that the HTTP API gives, in the form path/title. The path is the last part of the entry's name. */
export function menuNameOf({ node, title }: MenuEntry, t: Translate): string {
  return `${node.split(/[/:]/).at(-1)}/${t(title)}`;
}

export interface MenuEdit {
  divisionCode: string;
  node: string;
  isAdded: boolean;
  title: string | null;
  parent: string | null;
  position: number | null;
}
