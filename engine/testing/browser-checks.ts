import assert from 'node:assert/strict';
import { memoize, sortBy } from 'lodash-es';
import type { Browser } from 'playwright-core';
import { captionColumnOf, exportedColumns, exportedRow } from '../schema/export-sheet.ts';
import type { ListReply } from '../schema/view/views.ts';
import { storageWith } from './chromium.ts';
import type { Check, Subject } from './subject.ts';

const squeeze = (text: string | number): string => String(text).replace(/\s+/g, ' ').trim();

/** Pages share a caller's context, and with it the cache: the app's code is then compiled once. */
const contextIn = memoize((browser: Browser) =>
  memoize(
    (origin: string, token?: string) => browser.newContext({ storageState: storageWith(origin, token) }),
    (...keys) => keys.join(),
  ),
);

async function checkScreen(
  browser: Browser,
  { target, page: { id, publicRoute }, view, token }: Subject,
): Promise<void> {
  // The last days may have no rows, so a range that starts with them is cleared.
  const unbounded = view.filters.flatMap(({ op, params }) => (op === 'range' ? `${params[0]}=` : []));
  const tab = await (await contextIn(browser)(target.origin, token)).newPage();
  try {
    const errors: string[] = [];
    tab.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    tab.on('pageerror', (error) => errors.push(error.message));
    const [answer] = await Promise.all([
      tab.waitForResponse(
        (response) =>
          ['?', '&'].some((next) => response.url().startsWith(target.origin + view.url + next)) &&
          response.url().includes('PageIndex='),
      ),
      tab.goto(`${target.origin}${publicRoute ?? `/${id}`}?${['PageIndex=1', ...unbounded].join('&')}`),
    ]);
    const { list, summary } = (await answer.json()) as ListReply;
    assert.ok(list.length > 0, 'the page opens with no rows');
    const rows = tab.locator('tbody tr[data-row-key]');
    await rows.nth(list.length - 1).waitFor({ timeout: 10_000 });

    const columns = exportedColumns(view);
    const shown = async (cells: typeof rows): Promise<string[]> =>
      (await cells.allTextContents()).slice(0, columns.length).map(squeeze);
    assert.deepEqual(
      await shown(tab.locator('thead th.value-cell:not(.ant-table-cell-fix-right)')),
      // Headers under a group are in a second row.
      sortBy(columns, ({ group }) => group !== undefined).map(({ title }) => squeeze(title)),
      'the headers differ from the schema',
    );
    for (const [index, row] of list.slice(0, 5).entries()) {
      assert.deepEqual(
        await shown(rows.nth(index).locator('td.value-cell')),
        exportedRow(row, columns).map(squeeze),
        `row ${index + 1} differs from the answer`,
      );
    }
    if (summary) {
      const figures = (texts: string[]): string[] =>
        texts.filter((_, index) => columns[index] !== captionColumnOf(view));
      assert.deepEqual(
        figures(await shown(tab.locator('tfoot td.value-cell'))),
        figures(exportedRow(summary, columns).map(squeeze)),
        'the summary row differs from the answer',
      );
    }
    if (view.report?.chart) await tab.locator('.chart canvas').first().waitFor({ timeout: 10_000 });
    assert.deepEqual(errors, [], `the console has errors: ${errors.join('; ')}`);
  } finally {
    await tab.close();
  }
}

export function browserChecks(subject: Subject, browser: Browser): Check[] {
  return [
    {
      name: 'Chromium shows its headers and rows, with no console error',
      run: () => checkScreen(browser, subject),
    },
  ];
}
