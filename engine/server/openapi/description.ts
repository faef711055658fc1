import type { Page } from '../../schema/model.ts';
import type { ViewContext } from '../../schema/view/value-view.ts';
import type { Route, RouteDescription } from '../request-context.ts';

/** One use of a method and path. A path that several pages share has several variants. */
export interface OperationVariant extends RouteDescription, Pick<Route, 'method' | 'path'> {
  token: 'needed' | 'optional' | 'ignored' | 'own';
  page?: Page;
  takesIdempotencyKey?: boolean;
  /** The parameters that select this variant. */
  fixed?: Record<string, string>;
}

/** A page's routes are listed under the title of its group. */
export function tagOf({ id }: Page, { catalog, t }: ViewContext): string {
  const [group = ''] = id.split('/');
  return t(catalog.menuTree.find(({ node }) => node === group)?.title ?? group);
}
