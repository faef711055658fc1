import { noop } from 'lodash-es';
import type { PageView } from '../../schema/view/views.ts';
import { keptOrRead, readRowsAhead } from '../ahead.ts';
import type { Api } from '../api.ts';
import { fromSearchParams, pagedUrl } from '../list/list-query.ts';
import { addWaitingFilter } from '../list/waiting-filter.ts';

export const schemaUrl = (id: string): string => `/api/pages/${id}`;

/** Rows that renew themselves must be read when they are shown, and another back end is asked only by the user. */
export function canPrefetchRows({ hasSource, refresh }: PageView): boolean {
  return hasSource && !refresh;
}

let latest: string | undefined;

/** Reads what a page will open with. A report is left until it is opened, since it may take the server seconds. */
export function prefetchPage(api: Api, id: string, search = ''): void {
  latest = id;
  keptOrRead<PageView>(api, schemaUrl(id)).then((page) => {
    if (latest !== id || !canPrefetchRows(page) || page.report || page.screen) return;
    const query = fromSearchParams(addWaitingFilter(page), new URLSearchParams(search));
    if (query.shouldLoad) readRowsAhead(api, pagedUrl(page, query), 'opening');
  }, noop);
}
