/** Gives each test a browser that is signed in with QIPING_TOKEN, and `list`, which works a list or a report. */
import {
  test as base,
  type Download,
  expect,
  type Locator,
  type Page,
  type Response,
} from '@playwright/test';

export { expect };

/** A call with a page number is the table's, unless it prefetches the next page or is a chart's, which reads 500 rows at a time. */
function isForTable(reply: Response, pageSize: number): boolean {
  const { searchParams } = new URL(reply.url());
  const isCall = reply.request().resourceType() === 'fetch';
  const isForChart = searchParams.get('CountPerPage') === '500' && pageSize !== 500;
  const isPrefetch = 'x-polling' in reply.request().headers() && searchParams.get('PageIndex') !== '1';
  return isCall && searchParams.has('PageIndex') && !isForChart && !isPrefetch;
}

export class ListScreen {
  readonly rows: Locator;
  readonly dialog: Locator;
  /** The number of rows on all pages, and the titles of the columns from left to right. */
  total = 0;
  titles: string[] = [];
  private pageSize = 0;
  /** The same titles, with an empty one for the ticks and for the actions. */
  private headers: string[] = [];
  private readonly table: Locator;

  constructor(readonly page: Page) {
    this.table = page.locator('section.list');
    this.rows = this.table.locator('tbody tr[data-row-key]');
    this.dialog = page.getByRole('dialog');
  }

  open(address: string, { pageSize = 20 } = {}): Promise<void> {
    this.pageSize = pageSize;
    return this.reloadBy(() => this.page.goto(address));
  }

  button(name: string, within: Locator | Page = this.page): Locator {
    return within.getByRole('button', { name, exact: true });
  }

  cells(title: string): Locator {
    expect(this.titles).toContain(title);
    return this.rows.locator(`> td:nth-child(${this.headers.indexOf(title) + 1})`);
  }

  /** The texts of a column, without the empty ones. */
  async texts(title: string): Promise<string[]> {
    return (await this.cells(title).allTextContents()).filter(Boolean);
  }

  async numbers(title: string): Promise<number[]> {
    return (await this.texts(title)).map(parseFloat);
  }

  /** A value to search for. If the column has none that is not masked, the test is skipped. */
  async anyValue(title: string): Promise<string> {
    const value = (await this.texts(title)).find((text) => !text.includes('****'));
    base.skip(value === undefined, `No row shows a value under ${title}`);
    return value ?? '';
  }

  /** Types into the filter with this label, or picks from it, and searches. */
  async search(label: string, value: string): Promise<void> {
    const input = this.page.getByRole('search').getByLabel(label, { exact: true });
    await input.fill(value);
    if ((await input.getAttribute('role')) === 'combobox')
      await this.page.locator('.ant-select-dropdown:visible').getByTitle(value, { exact: true }).click();
    await input.blur();
    await this.reloadBy(() => this.button('查询').click());
  }

  /** Once for ascending, again for descending. */
  sortBy(title: string): Promise<void> {
    return this.reloadBy(() => this.table.locator('thead').getByText(title, { exact: true }).click());
  }

  nextPage(): Promise<void> {
    return this.reloadBy(() => this.table.locator('.ant-pagination-next').click());
  }

  /** Starts a row's action, from its menu if it is there. */
  async start(action: string, row = this.rows.first()): Promise<void> {
    if (await this.button(action, row).isVisible()) return this.button(action, row).click();
    await this.button('更多', row).click();
    await this.page.getByRole('menuitem', { name: action, exact: true }).click();
  }

  /** Opens the rows behind the first count in a report's column, and gives that count. */
  async openCount(title: string): Promise<number> {
    const link = this.cells(title).getByRole('link').first();
    base.skip((await link.count()) === 0, `No row counts anything under ${title}`);
    const count = Number(await link.textContent());
    await this.reloadBy(() => link.click());
    return count;
  }

  async export(): Promise<Download> {
    await this.button('导出').click();
    const [download] = await Promise.all([
      this.page.waitForEvent('download'),
      this.dialog.locator('.ant-btn-primary').click(),
    ]);
    return download;
  }

  /** Does something that makes the table ask for rows, and waits until it shows them. */
  async reloadBy(action: () => Promise<unknown>): Promise<void> {
    const [reply] = await Promise.all([
      this.page.waitForResponse((each) => isForTable(each, this.pageSize)),
      action(),
    ]);
    expect(reply.status(), reply.url()).toBe(200);
    const { totalCount, list } = (await reply.json()) as {
      totalCount: number;
      list: Record<string, unknown>[];
    };
    // A tree nests its rows, so their order counts only where one was asked for.
    const inOrder = (keys: string[]): string[] =>
      reply.url().includes('SortField=') ? keys : keys.toSorted();
    const shownKeys = (): Promise<string[]> =>
      this.rows.evaluateAll((rows) => rows.map((row) => String(row.dataset.rowKey)));
    await expect
      .poll(async () => inOrder(await shownKeys()), 'The table shows the rows that the server sent')
      .toEqual(inOrder(list.map(({ id, key }) => String(id ?? key))));
    this.total = totalCount;
    this.headers = await this.table.locator('thead').first().evaluate(titlesIn);
    this.titles = this.headers.filter(Boolean);
  }
}

/** Runs in the browser. A header that groups columns stands for those in the row below it. */
function titlesIn(head: HTMLTableSectionElement): string[] {
  const [top = [], below] = [...head.rows].map(({ cells }) => [...cells]);
  return top
    .flatMap((cell) => (below && cell.rowSpan === 1 ? below.splice(0, cell.colSpan) : cell))
    .map((cell) => (cell.matches('.value-cell') ? cell.textContent : ''));
}

export const test = base.extend<{ list: ListScreen }>({
  storageState({ baseURL }, use) {
    const value = process.env.QIPING_TOKEN;
    if (!value) throw new Error('Set QIPING_TOKEN. `qiping token LOGIN` on the server prints one.');
    const { origin } = new URL(String(baseURL));
    return use({ cookies: [], origins: [{ origin, localStorage: [{ name: 'token', value }] }] });
  },
  async list({ page }, use) {
    const errors: string[] = [];
    page.on('pageerror', ({ message }) => errors.push(message));
    await use(new ListScreen(page));
    expect(errors, 'The page throws no error').toEqual([]);
  },
});
