import { noop } from 'lodash-es';
import type { PageView } from '../../schema/view/views.ts';
import type { Api } from '../api.ts';
import { canPrefetchRows, fromSearchParams, pagedUrl } from '../list/list-query.ts';
import { addWaitingFilter } from '../list/waiting-filter.ts';
import { prefetchRows, prefetchSchema } from '../prefetch.ts';

export const schemaUrl = (id: string): string => `/api/pages/${id}`;

let latestId: string | undefined;

/** Prefetches a page's schema and first rows. A report's rows are left out, because they may take the server seconds. */
export function prefetchPage(api: Api, id: string, search = ''): void {
  latestId = id;
  prefetchSchema<PageView>(api, schemaUrl(id)).then((page) => {
    if (latestId !== id || !canPrefetchRows(page) || page.report || page.screen) return;
    const query = fromSearchParams(addWaitingFilter(page), new URLSearchParams(search));
    if (query.shouldLoad) prefetchRows(api, pagedUrl(page, query), 'opening');
  }, noop);
}
