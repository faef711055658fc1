/** A page's Playwright spec. It takes its values from the screen, so it runs on any server that has the page. */
import { inspect } from 'node:util';
import { compact, filter, find, map } from 'lodash-es';
import { exportedColumns } from '../../schema/view/export-sheet.ts';
import type { ColumnView, FilterView, PageView } from '../../schema/view/views.ts';
import type { PageUnderTest } from '../page-under-test.ts';

/** A test's title, followed by its lines of code. */
type Test = [string, ...string[]];

const MAX_EXPORT_ROWS = 10_000;
const NEEDS_ROWS = "test.skip(list.total === 0, 'It has no rows');";

/** Every text from a schema must be quoted by this before it is put into the generated code. */
const quoted = (text: string): string => inspect(text, { breakLength: Infinity, maxStringLength: null });

const hasUniqueTitle = ({ title }: { title: string }, _: number, all: { title: string }[]): boolean =>
  filter(all, { title }).length === 1;

/** Whether it starts empty, and the text of a cell can be typed or picked in it. */
function takesText(input: FilterView): boolean {
  const { type, op, options, locked, dropdown, suggests, multiple, immediate, variants } = input;
  if (locked || dropdown || suggests || immediate || variants.length > 0 || input.default !== undefined)
    return false;
  if (type === 'enum' || type === 'boolean')
    return options?.every(({ offered }) => offered !== false) ?? false;
  return !multiple && (type === 'text' || type === 'code') && (op === 'eq' || op === 'contains');
}

function filterTests({ filters }: PageView, columns: ColumnView[]): Test[] {
  const inBar = filter(filters, { place: 'bar' }).filter(hasUniqueTitle);
  return inBar.filter(takesText).flatMap(({ title, field }): Test[] => {
    const column = find(columns, { name: field });
    if (!column || column.toggle) return [];
    const shown = quoted(column.title);
    return [
      [
        `filters by ${title}`,
        `const value = await list.anyValue(${shown});`,
        `await list.search(${quoted(title)}, value);`,
        `expect(await list.texts(${shown})).toContain(value);`,
        `await expect(list.cells(${shown}).filter({ hasNotText: value })).toHaveCount(0);`,
      ],
    ];
  });
}

function sortTest({ parent }: PageView, columns: ColumnView[]): Test | undefined {
  const isNumber = ({ type }: ColumnView): boolean => type === 'integer' || type === 'decimal';
  const column = filter(columns, 'sortable').find(
    (each) => isNumber(each) || ['month', 'day', 'instant'].includes(each.type),
  );
  if (!column || parent) return undefined;
  const [reading, order] = isNumber(column) ? ['numbers', '(a, b) => a - b'] : ['texts', ''];
  return [
    `sorts by ${column.title}`,
    NEEDS_ROWS,
    `await list.sortBy(${quoted(column.title)});`,
    `const values = await list.${reading}(${quoted(column.title)});`,
    `expect(values).toEqual(values.toSorted(${order}));`,
  ];
}

function testsOf({ page, view, target }: PageUnderTest): (Test | undefined | false)[] {
  const { pageSize, report, tabs } = view;
  // A pivot's columns depend on its rows.
  const shown = report?.pivot
    ? []
    : exportedColumns(view).filter(({ tab }) => !tab || tab === tabs?.[0]?.name);
  // What a plugin's cell shows need not be its value.
  const columns = shown.filter(hasUniqueTitle).filter(({ cell }) => !cell);
  const count = columns.find(({ name }) => report?.measures[name]?.drill !== undefined);
  const detail = view.rowActions.find(({ kind, conditional }) => kind === 'detail' && !conditional);
  const form = view.actions.find((action) => action.kind === 'create' && action.formUrl);
  const mostExported = Math.min(view.export?.limit ?? 0, MAX_EXPORT_ROWS);
  return [
    !report?.pivot && [
      'shows its columns',
      'expect(list.titles).toEqual([',
      ...map(shown, ({ title }) => `  ${quoted(title)},`),
      ']);',
    ],
    !page.mayBeEmpty && !target.isDeployed && ['has rows', 'await expect(list.rows.first()).toBeVisible();'],
    ...filterTests(view, columns),
    sortTest(view, columns),
    [
      'turns the page',
      `test.skip(list.total <= ${Number(pageSize)}, 'Its rows fit on one page');`,
      'const before = await list.rows.allTextContents();',
      'await list.nextPage();',
      'expect(await list.rows.allTextContents()).not.toEqual(before);',
    ],
    count && [
      `opens the rows behind ${count.title}`,
      `const count = await list.openCount(${quoted(count.title)});`,
      'expect(list.total).toBe(count);',
    ],
    detail?.kind === 'detail' && [
      "opens a row's details",
      NEEDS_ROWS,
      `await list.start(${quoted(detail.title)});`,
      `await expect(list.dialog).toContainText(${quoted(detail.detail.title)});`,
    ],
    form && [
      `opens the form of ${form.title}`,
      `await list.button(${quoted(form.title)}).click();`,
      "await expect(list.dialog.locator('form')).toBeVisible();",
    ],
    view.export && [
      'exports a workbook',
      NEEDS_ROWS,
      `test.skip(list.total > ${mostExported}, 'It has too many rows for a quick export');`,
      'const download = await list.export();',
      'expect(download.suggestedFilename()).toMatch(/\\.xlsx$/);',
    ],
  ];
}

function dashboardSpecText({ view, address }: PageUnderTest): string {
  return `import { expect, test } from '../qiping';

test(${quoted(view.title)}, async ({ page }) => {
  await page.goto(${quoted(address)});
  await expect(page.locator('.dashboard h1')).toHaveText(${quoted(view.title)});
  await expect(page.locator('.dashboard [aria-busy="true"]')).toHaveCount(0);
  await expect(page.locator('.dashboard').getByRole('alert')).toHaveCount(0);
});
`;
}

export function specText(tested: PageUnderTest): string {
  if (tested.view.kind === 'dashboard') return dashboardSpecText(tested);
  const tests = compact(testsOf(tested)).map(([title, ...lines]) =>
    [`  test(${quoted(title)}, async ({ list }) => {`, ...lines.map((line) => `    ${line}`), '  });'].join(
      '\n',
    ),
  );
  return `import { expect, test } from '../qiping';

test.describe(${quoted(tested.view.title)}, () => {
  test.beforeEach(({ list }) => list.open(${quoted(tested.address)}, { pageSize: ${Number(tested.view.pageSize)} }));

${tests.join('\n\n')}
});
`;
}
