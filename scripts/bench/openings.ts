/** The call that each page makes when a browser opens it. */
import { map } from 'lodash-es';
import { withParams } from '../../engine/schema/url.ts';
import type { PageSummary, PageView } from '../../engine/schema/view/views.ts';
import { initialQuery } from '../../engine/web/list/list-query.ts';
import { applyTabAndFocus } from '../../engine/web/report/tab-and-focus.ts';
import type { Stage } from './stage.ts';

export interface Opening {
  id: string;
  login: string;
  url: string;
}

/** Lists the requests. It leaves out pages that wait for a search, and plugin screens without a list. */
export async function openingsOf(stage: Stage, login: string): Promise<Opening[]> {
  const openings: Opening[] = [];
  for (const { id } of await stage.call<PageSummary[]>(login, '/api/pages')) {
    const page = applyTabAndFocus(await stage.call<PageView>(login, `/api/pages/${id}`), {});
    const { filters, shouldLoad: isAsked, pageSize } = initialQuery(page);
    const hidden = page.columns.filter(({ name, display }) => !display && page.report?.measures[name]);
    const Without = map(hidden, 'name').join(',');
    if (isAsked && page.hasSource)
      openings.push({
        id,
        login,
        url: withParams(page.url, { ...filters, Without, CountPerPage: pageSize }),
      });
  }
  return openings;
}
