/** The call that each page makes when a browser opens it. */
import { map } from 'lodash-es';
import { withParams } from '../../engine/schema/url.ts';
import type { PageSummary, PageView } from '../../engine/schema/view/views.ts';
import { initialQuery } from '../../engine/web/list/list-query.ts';
import { applyTabAndFocus } from '../../engine/web/report/tab-and-focus.ts';
import type { BenchServer } from './bench-server.ts';

export interface FirstRequest {
  id: string;
  login: string;
  url: string;
}

/** Lists the requests. It leaves out pages that wait for a search, and plugin screens without a list. */
export async function listFirstRequests(bench: BenchServer, login: string): Promise<FirstRequest[]> {
  const requests: FirstRequest[] = [];
  for (const { id } of await bench.call<PageSummary[]>(login, '/api/pages')) {
    const page = applyTabAndFocus(await bench.call<PageView>(login, `/api/pages/${id}`), {});
    const { filters, shouldLoad: isAsked, pageSize } = initialQuery(page);
    const hidden = page.columns.filter(({ name, display }) => !display && page.report?.measures[name]);
    const Without = map(hidden, 'name').join(',');
    if (isAsked && page.hasSource)
      requests.push({
        id,
        login,
        url: withParams(page.url, { ...filters, Without, CountPerPage: pageSize }),
      });
  }
  return requests;
}
