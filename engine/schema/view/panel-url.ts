/** The calls of charts and panels, which need only some of a page's figures. */
import { compact, difference, map } from 'lodash-es';
import { MAX_PAGE_SIZE } from '../protocol.ts';
import { withParams } from '../url.ts';
import type { PanelView } from './dashboard-view.ts';
import type { PageView } from './views.ts';

export type PanelSource = NonNullable<PanelView['source']>;

/** The value of `Without` that leaves only the named measures, and the pivot only if its field is named. */
export function listOmitted({ report }: PageView, needed: (string | undefined)[]): string {
  return difference(compact([...Object.keys(report?.measures ?? {}), report?.pivot?.name]), needed).join(',');
}

/** One call loads the cards, the chart and the rows. */
export function panelUrl({ page, params, cards, hasChart, columns, isSpread, rows }: PanelSource): string {
  const Without = listOmitted(page, [
    ...map([...cards, ...columns], 'name'),
    ...Object.keys((hasChart && page.report?.chart?.series) || {}),
    isSpread ? page.report?.pivot?.name : undefined,
  ]);
  return withParams(page.url, { ...params, Without, CountPerPage: hasChart ? MAX_PAGE_SIZE : rows });
}
