/** Finds the page that a route's :group and :page name. */
import type { Page } from '../../schema/model.ts';
import { assertGranted, notFound, type RequestContext } from '../request-context.ts';

export function findPage({ catalog, segments }: RequestContext): Page | undefined {
  return catalog.pages.get(`${segments.group}/${segments.page}`);
}

export function grantedPage(context: RequestContext, grant?: string): Page {
  const page = findPage(context);
  if (!page) throw notFound(context);
  assertGranted(context, page, grant);
  return page;
}
