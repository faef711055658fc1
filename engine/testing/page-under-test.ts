/** A page under test, as its callers see it over HTTP. */
import { difference, isEqual, keys, memoize, omit, uniq } from 'lodash-es';
import type { Page as Tab } from 'playwright-core';
import type { Row, Values } from '../schema/json.ts';
import type { Page } from '../schema/model.ts';
import { MAX_PAGE_SIZE } from '../schema/protocol.ts';
import { type UrlParams, withParams } from '../schema/url.ts';
import type { ListReply, PageView, PivotValue } from '../schema/view/views.ts';

/**
 * What is known of a page before it is requested. Everything else comes from the server, so no schema file is needed.
 */
export interface ListedPage extends Pick<Page, 'id' | 'title' | 'publicRoute'> {
  mayBeEmpty?: boolean;
  /** It is tested only when it is named. */
  isSwitchedOff?: boolean;
  /** Whether it lists the audit log, to which the tests of other pages add rows. */
  showsLog?: boolean;
  /** Why it cannot be tested here. */
  skipReason?: string;
}

/** A server, with tokens for the callers that the tests need. */
export interface Target {
  origin: string;
  /** The token of the caller whose pages are tested. */
  token: string;
  /** The region whose version of the pages that caller gets. */
  region?: string;
  pages: ListedPage[];
  /** Whether others are using the server, so that its rows may be missing or change during a test. */
  isDeployed: boolean;
  simulatedCallers?: {
    /** The token of a caller who is granted no page. */
    withoutPages: string;
    /**
     * Returns a token for each kind of caller. The caller is granted the page, but none of its rows is in their scope.
     */
    outOfScope(id: string): Record<string, string>;
  };
  /** Present only if the database can be queried directly. */
  tableChecks?(tested: PageUnderTest): Check[];
  fetch(url: string, token: string | undefined): Promise<Response>;
  /** Applies the limits of `fetch` to a browser tab's requests too. */
  limitRequests?(tab: Tab): Promise<void>;
}

export function authorizationHeader(token: string | undefined): Record<string, string> {
  return token ? { authorization: `Bearer ${token}` } : {};
}

export interface Check {
  name: string;
  /** The check reads a single reply, so concurrent writes cannot explain its failure. */
  readsOnce?: boolean;
  /** Throws if the check fails. Returns a reason if it is skipped. */
  run(): Promise<string | void> | string | void;
}

/** Of a longer list, only this many rows are read and compared. */
const SAMPLE_SIZE = 10_000;

export class PageUnderTest {
  view!: PageView;
  total = 0;
  /** The list in its default order, with the fields of its filters too. */
  rows: Row[] = [];
  summary: Values = {};
  pivot?: PivotValue[];
  /** The filters of every request. A pivot keeps its default period, since all time may have too many columns. */
  period: UrlParams = {};
  readonly token: string | undefined;

  constructor(
    readonly target: Target,
    readonly page: ListedPage,
  ) {
    this.token = page.publicRoute ? undefined : target.token;
  }

  get hasAllRows(): boolean {
    return this.rows.length >= this.total;
  }

  /** The key that identifies a row. */
  get rowKey(): string {
    return this.view.report ? 'key' : 'id';
  }

  /** The path at which a browser shows the page's rows. It is known even if the view could not be loaded. */
  get address(): string {
    const { id, publicRoute } = this.page;
    // A default date range may hold no rows, so it is cleared.
    const unbounded = difference(keys(this.defaultPeriod), keys(this.period)).map((param) => `${param}=`);
    return `${publicRoute ?? `/${id}`}?${['PageIndex=1', ...unbounded].join('&')}`;
  }

  private get defaultPeriod(): UrlParams {
    const ranges = (this.view?.filters ?? []).filter(
      (each) => each.op === 'range' && each.default !== undefined,
    );
    return Object.fromEntries(ranges.map(({ params: [param = ''], default: start }) => [param, start]));
  }

  async loadView(): Promise<void> {
    this.view = await this.get<PageView>(`/api/pages/${this.page.id}`);
    if (this.view.report?.pivot) this.period = this.defaultPeriod;
  }

  async load(): Promise<void> {
    await this.loadView();
    if (this.view.kind !== 'dashboard') await this.readRows();
  }

  /** The list behind one count of a report's summary. */
  readonly drillDown = memoize(async (column: string): Promise<PageUnderTest> => {
    const list = new PageUnderTest(this.target, this.page);
    list.view = { ...omit(this.view, 'report'), url: withParams(this.view.url, { DrillColumn: column }) };
    list.period = this.period;
    await list.readRows();
    return list;
  });

  private async readRows(): Promise<void> {
    for (let index = 1; index <= SAMPLE_SIZE / MAX_PAGE_SIZE; index++) {
      const {
        totalCount,
        list,
        summary = {},
        pivot,
      } = await this.list({ PageIndex: index, ExtraFields: this.filteredFields });
      this.total = totalCount;
      this.summary = summary;
      this.pivot = pivot;
      this.rows.push(...list);
      if (list.length < MAX_PAGE_SIZE) break;
    }
  }

  /** Whether its first rows, its total or its summary are no longer those that were loaded. */
  async hasChanged(): Promise<boolean> {
    const { totalCount, list, summary = {} } = await this.list({ ExtraFields: this.filteredFields });
    return !isEqual(
      [totalCount, list, summary],
      [this.total, this.rows.slice(0, MAX_PAGE_SIZE), this.summary],
    );
  }

  get filteredFields(): string[] {
    const { hasSource, report, filters } = this.view;
    return hasSource && !report
      ? uniq(filters.flatMap(({ field, isPersonal }) => (isPersonal ? [] : field)))
      : [];
  }

  fetch(url: string, token: string | undefined): Promise<Response> {
    return this.target.fetch(url, token);
  }

  async get<T>(url: string, token = this.token): Promise<T> {
    const response = await this.fetch(url, token);
    if (!response.ok) throw new Error(`${url} answered ${response.status}: ${await response.text()}`);
    return (await response.json()) as T;
  }

  list(params: UrlParams, token = this.token): Promise<ListReply> {
    return this.get(
      withParams(this.view.url, { CountPerPage: MAX_PAGE_SIZE, ...this.period, ...params }),
      token,
    );
  }
}
