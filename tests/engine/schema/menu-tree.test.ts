import { map, times, uniqBy } from 'lodash-es';
import { expect, test } from 'vitest';
import { buildMenuTree, flattenMenu } from '../../../engine/schema/menu-tree.ts';
import { listPage, schemasWith } from '../../support/schemas.ts';

const outlineWith = (files, edits = []) => {
  const { menu, pages } = schemasWith(files).catalog();
  return map(flattenMenu(buildMenuTree(menu, pages, edits)), 'entry');
};

test('codes have 3, 6 and 9 digits and are distinct, also with 1,000 pages in one section', () => {
  const entries = outlineWith(
    Object.fromEntries(times(1000, (index) => [`pages/Many/P${index}.json`, listPage()])),
  );
  expect(entries.filter(({ code, page }) => !(page ? /^\d{9}$/ : /^(\d{3}){1,2}$/).test(code))).toEqual([]);
  expect(uniqBy(entries, 'code')).toHaveLength(entries.length);
  expect(entries.filter(({ node }) => node.startsWith('Many/'))).toHaveLength(1000);
});

test('edits of what is gone, and moves to it, change nothing', () => {
  const edit = { divisionCode: '110100', isAdded: false, title: null, parent: null, position: null };
  const edits = [
    { ...edit, node: 'Gone/Page', title: 'Gone' },
    { ...edit, node: 'GasCylinder/CylinderList', parent: 'Gone:section' },
    { ...edit, node: 'Orphan', isAdded: true, parent: 'Gone' },
  ];
  const codes = (entries) => entries.map(({ node, code }) => [node, code]);
  expect(codes(outlineWith({}, edits))).toEqual(codes(outlineWith({})));
});
