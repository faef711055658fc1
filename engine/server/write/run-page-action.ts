import { find } from 'lodash-es';
import { isInActionAudience } from '../../schema/access.ts';
import { isWrite } from '../../schema/link/action.ts';
import { msg } from '../../schema/messages.ts';
import type { WriteReply } from '../../schema/view/views.ts';
import { RequestError } from '../errors.ts';
import { assertGranted, notAllowed } from '../request-context.ts';
import type { Context } from '../runtime.ts';
import { runAction } from './run-action.ts';

/**
 * Runs a page's create, update, transition or remove as its HTTP call would, in the context's transaction if it has one.
 * The caller needs the action, unless it is `forEverybody`. The scope applies either way.
 *
 * @example
 * await runPageAction(context, 'Lending/Loans', 'return', { id: loan.id });
 */
export async function runPageAction(
  context: Context,
  pageId: string,
  actionName: string,
  body: unknown,
  { forEverybody = false } = {},
): Promise<WriteReply> {
  const { catalog, caller } = context;
  const page = catalog.pages.get(pageId);
  const action = page && find([...page.actions, ...page.rowActions], { name: actionName });
  // A region may have removed the page or the action.
  if (!action || !isWrite(action))
    throw new RequestError('notFound', msg('没有页面 {page}', { page: `${pageId}/${actionName}` }));
  if (!forEverybody) {
    assertGranted(context, page, actionName);
    if (!isInActionAudience(action, caller)) throw notAllowed(context);
  }
  return runAction(context, { page, action }, body);
}
