/** A page under test, as its callers see it over HTTP. */
import assert from 'node:assert/strict';
import { uniq } from 'lodash-es';
import type { Row } from '../schema/json.ts';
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

  async load(): Promise<void> {
    this.view = await this.get<PageView>(`/api/pages/${this.page.id}`);
    for (let index = 1; index <= SAMPLE_SIZE / MAX_PAGE_SIZE; index++) {
      const { totalCount, list } = await this.list({ PageIndex: index, ExtraFields: this.filteredFields });
      this.total = totalCount;
      this.rows.push(...list);
      if (list.length < MAX_PAGE_SIZE) break;
    }
  }

  get filteredFields(): string[] {
    return this.page.hasSource ? uniq(this.view.filters.map(({ field }) => field)) : [];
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
