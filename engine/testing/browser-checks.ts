import assert from 'node:assert/strict';
import { sortBy } from 'lodash-es';
import type { Browser } from 'playwright-core';
import { captionColumnOf, exportedColumns, exportedRow } from '../schema/export-sheet.ts';
import type { ListReply } from '../schema/view/views.ts';
import { storageWith } from './chromium.ts';
import type { Check, Subject } from './subject.ts';

const squeeze = (text: string | number): string => String(text).replace(/\s+/g, ' ').trim();

async function checkScreen(
  browser: Browser,
  { target, page: { id, publicRoute }, view, token }: Subject,
): Promise<void> {
  // The last days may have no rows, so a range that starts with them is cleared.
  const unbounded = view.filters.flatMap(({ op, params }) => (op === 'range' ? `${params[0]}=` : []));
  const context = await browser.newContext({
    storageState: storageWith(target.origin, token),
  });
  try {
    const tab = await context.newPage();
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
      await shown(tab.locator('thead th.value-cell')),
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
    await context.close();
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
