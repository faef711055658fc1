import assert from 'node:assert/strict';
import { map, memoize, noop, sortBy } from 'lodash-es';
import type { Browser, Page as Tab } from 'playwright-core';
import { captionColumnOf, exportedColumns, exportedRow } from '../schema/view/export-sheet.ts';
import type { DashboardView } from '../schema/view/dashboard-view.ts';
import { spreadCells, spreadColumns } from '../schema/view/pivot-table.ts';
import type { ListReply, PageView } from '../schema/view/views.ts';
import { storageWith } from './chromium.ts';
import type { Check, PageUnderTest, Target } from './page-under-test.ts';

const collapseSpaces = (text: string | number): string => String(text).replace(/\s+/g, ' ').trim();

/**
 * All pages of one caller are opened in the same tab, as from the menu, because starting the app is the slowest step.
 */
const tabsIn = memoize<(browser: Browser) => Map<string, Tab>>(() => new Map());

export async function tabFor(browser: Browser, target: Target, token: string | undefined): Promise<Tab> {
  const [tabs, key] = [tabsIn(browser), `${target.origin} ${token}`];
  const known = tabs.get(key);
  if (known?.isClosed() === false) return known;
  const tab = await browser.newPage({ storageState: storageWith(target.origin, token) });
  await target.limitRequests?.(tab);
  tabs.set(key, tab);
  return tab;
}

function navigate(tab: Tab, url: string): Promise<unknown> {
  if (tab.url() === 'about:blank' || tab.url() === url) return tab.goto(url);
  return tab.evaluate((address) => {
    history.pushState(null, '', address);
    dispatchEvent(new PopStateEvent('popstate'));
  }, url);
}

/** Waits for plugins' cells and screens to load, so that their errors are seen. */
function waitForPlugins(tab: Tab): Promise<void> {
  return tab.locator('.plugin-loading').first().waitFor({ state: 'detached', timeout: 10_000 });
}

/** A screen from outside the package, named plugin/screen, may leave the page's list out. */
async function showsList(tab: Tab, { id, screen }: PageView): Promise<boolean> {
  if (!screen?.includes('/')) return true;
  await tab.locator(`[data-page="${id}"]`).waitFor({ state: 'attached' });
  await waitForPlugins(tab);
  return (await tab.locator('.panel.list').count()) > 0;
}

async function expectRows(tab: Tab, { target, view, address }: PageUnderTest): Promise<void> {
  const answer = tab.waitForResponse(
    (response) =>
      ['?', '&'].some((next) => response.url().startsWith(target.origin + view.url + next)) &&
      response.url().includes('PageIndex='),
  );
  // If the screen shows no list, nothing awaits this promise.
  answer.catch(noop);
  await navigate(tab, target.origin + address);
  if (!(await showsList(tab, view))) return;
  const { list, summary, pivot } = (await (await answer).json()) as ListReply;
  assert.ok(list.length > 0, 'the page opens with no rows');
  const rows = tab.locator('tbody tr[data-row-key]');
  await rows.nth(list.length - 1).waitFor({ timeout: 10_000 });
  await waitForPlugins(tab);

  const onTab = exportedColumns(view).filter(({ tab: only }) => !only || only === view.tabs?.[0]?.name);
  const { columns } = spreadColumns({ ...view, columns: onTab }, pivot);
  const shown = async (cells: typeof rows): Promise<string[]> =>
    (await cells.allTextContents()).slice(0, columns.length).map(collapseSpaces);
  assert.deepEqual(
    await shown(tab.locator('thead th.value-cell')),
    // Headers under a group are in a second row.
    sortBy(columns, ({ group }) => group !== undefined).map(({ title }) => collapseSpaces(title)),
    'the headers differ from the schema',
  );
  // A plugin's cell may render its value in any way, so it is not compared.
  const plain = (texts: string[]): string[] => texts.map((text, index) => (columns[index]?.cell ? '' : text));
  for (const [index, row] of list.slice(0, 5).entries()) {
    assert.deepEqual(
      plain(await shown(rows.nth(index).locator('td.value-cell'))),
      plain(exportedRow(spreadCells(row), columns).map(collapseSpaces)),
      `row ${index + 1} differs from the answer`,
    );
  }
  if (summary) {
    const figures = (texts: string[]): string[] =>
      plain(texts).filter((_, index) => columns[index] !== captionColumnOf(view));
    assert.deepEqual(
      figures(await shown(tab.locator('tfoot td.value-cell'))),
      figures(exportedRow(spreadCells(summary), columns).map(collapseSpaces)),
      'the summary row differs from the answer',
    );
  }
  if (view.report?.chart) await tab.locator('.chart canvas').first().waitFor({ timeout: 10_000 });
}

async function expectPanels(tab: Tab, tested: PageUnderTest): Promise<void> {
  const { target, view, address } = tested;
  const { title, panels } = await tested.get<DashboardView>(view.url);
  await navigate(tab, target.origin + address);
  const dashboard = tab.locator('.dashboard', { has: tab.getByRole('heading', { name: title, level: 1 }) });
  await dashboard.waitFor({ timeout: 10_000 });
  await dashboard.locator('[aria-busy="true"]').first().waitFor({ state: 'detached', timeout: 30_000 });
  assert.deepEqual(
    await dashboard
      .getByRole('region')
      .evaluateAll((all) => all.map((each) => each.getAttribute('aria-label'))),
    map(panels, 'title'),
    'the panels differ from the schema',
  );
  assert.deepEqual(await dashboard.getByRole('alert').allTextContents(), [], 'a panel shows an error');
}

async function checkScreen(browser: Browser, tested: PageUnderTest): Promise<void> {
  const tab = await tabFor(browser, tested.target, tested.token);
  try {
    const errors: string[] = [];
    tab.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    tab.on('pageerror', (error) => errors.push(error.message));
    await (tested.view.kind === 'dashboard' ? expectPanels : expectRows)(tab, tested);
    assert.deepEqual(errors, [], `the console has errors: ${errors.join('; ')}`);
  } catch (error) {
    // The tab is closed so that a broken state does not fail the next page too.
    await tab.close();
    throw error;
  } finally {
    tab.removeAllListeners('console').removeAllListeners('pageerror');
  }
}

export function browserChecks(tested: PageUnderTest, browser: Browser): Check[] {
  return [
    {
      name: `Chromium shows its ${tested.view.kind === 'dashboard' ? 'panels' : 'headers and rows'}, with no console error`,
      run: () => checkScreen(browser, tested),
    },
  ];
}
