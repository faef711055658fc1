import type { Action, Page } from '../model.ts';
import { ONLY_ROW } from '../protocol.ts';
import { withParams } from '../url.ts';
import { grantedActions } from './page-view.ts';
import type { ViewContext } from './value-view.ts';

/**
 * The path in the web app that shows one row. `pages` list that row, and one that opens its detail is preferred. A
 * plugin's screen may ignore the row's id, so it comes last.
 */
export function rowUrl(pages: Page[], id: number, context: ViewContext): string | undefined {
  const detailOf = (page: Page): Action | undefined =>
    grantedActions(page, page.rowActions, context).find(({ kind }) => kind === 'detail');
  const lists = pages.filter(({ kind }) => kind === 'list');
  const page = lists.find(detailOf) ?? lists[0] ?? pages[0];
  return page && withParams(`/${page.id}`, { [ONLY_ROW]: id, Open: detailOf(page)?.name });
}
