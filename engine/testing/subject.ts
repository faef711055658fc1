/** A page under test, as its callers see it over HTTP. */
import assert from 'node:assert/strict';
import { memoize, omit, uniq } from 'lodash-es';
import type { Row, Values } from '../schema/json.ts';
import type { Page } from '../schema/model.ts';
import { MAX_PAGE_SIZE } from '../schema/protocol.ts';
import { type UrlParams, withParams } from '../schema/url.ts';
import type { ListReply, PageView } from '../schema/view/views.ts';

/** A server, with tokens for the callers that the tests need. */
export interface Target {
  origin: string;
  /** Has every page and every row. */
  manager: string;
  /** Has no page. */
  stranger: string;
  /** By kind of caller: one who has the page and whose scope holds none of its rows. */
  outsidersOf(page: Page): Record<string, string>;
}

export interface Check {
  name: string;
  /** Throws if the check fails. Gives a reason if there was nothing to check it with. */
  run(): Promise<string | void> | string | void;
}

/** Of a longer list, only this many rows are read and compared. */
const SAMPLE_SIZE = 10_000;

export class Subject {
  view!: PageView;
  total = 0;
  /** The list in its default order, with the fields of its filters too. */
  rows: Row[] = [];
  summary: Values = {};
  readonly token: string | undefined;

  constructor(
    readonly target: Target,
    readonly page: Page,
  ) {
    this.token = page.publicRoute ? undefined : target.manager;
  }

  get isWhole(): boolean {
    return this.rows.length >= this.total;
  }

  /** What tells its rows apart. */
  get rowKey(): string {
    return this.view.report ? 'key' : 'id';
  }

  async load(): Promise<void> {
    this.view = await this.get<PageView>(`/api/pages/${this.page.id}`);
    await this.readRows();
  }

  /** The list behind one count of a report's summary. */
  readonly behind = memoize(async (column: string): Promise<Subject> => {
    const list = new Subject(this.target, this.page);
    list.view = { ...omit(this.view, 'report'), url: withParams(this.view.url, { DrillColumn: column }) };
    await list.readRows();
    return list;
  });

  private async readRows(): Promise<void> {
    for (let index = 1; index <= SAMPLE_SIZE / MAX_PAGE_SIZE; index++) {
      const {
        totalCount,
        list,
        summary = {},
      } = await this.list({ PageIndex: index, ExtraFields: this.filteredFields });
      this.total = totalCount;
      this.summary = summary;
      this.rows.push(...list);
      if (list.length < MAX_PAGE_SIZE) break;
    }
  }

  get filteredFields(): string[] {
    return this.page.hasSource && !this.view.report ? uniq(this.view.filters.map(({ field }) => field)) : [];
  }

  fetch(url: string, token: string | undefined): Promise<Response> {
    return fetch(this.target.origin + url, { headers: token ? { authorization: `Bearer ${token}` } : {} });
  }

  async get<T>(url: string, token = this.token): Promise<T> {
    const response = await this.fetch(url, token);
    if (!response.ok) assert.fail(`${url} answered ${response.status}: ${await response.text()}`);
    return (await response.json()) as T;
  }

  list(params: UrlParams, token = this.token): Promise<ListReply> {
    return this.get(withParams(this.view.url, { CountPerPage: MAX_PAGE_SIZE, ...params }), token);
  }
}
