/** A dashboard has no query of its own. Each panel reads its page, under that page's permission. */
import { findKey, get, isString } from 'lodash-es';
import { getOrThrow } from '../../schema/fields.ts';
import { DASHBOARD, MAX_PAGE_SIZE } from '../../schema/protocol.ts';
import { dashboardView, panelView } from '../../schema/view/dashboard-view.ts';
import { Params } from '../params.ts';
import { type RequestContext, notAllowed, notFound, brandingOf, type Route } from '../request-context.ts';
import { handleRead } from './readers.ts';

export const dashboardRoute: Route = {
  method: 'GET',
  path: DASHBOARD,
  access: 'signedIn',
  handle(context) {
    const { dashboards, regionKeys } = context.catalog;
    const chosen: unknown = get(brandingOf(context), findKey(regionKeys, 'choosesDashboard') ?? []);
    // A host may name a dashboard that no file defines.
    const dashboard = (isString(chosen) && dashboards.get(chosen)) || getOrThrow(dashboards, 'default');
    return dashboardView(dashboard, context, context.now);
  },
};

/** Reads the rows and the summary of one panel. The request may add filters of the panel's page. */
export function readPanel(context: RequestContext, dashboard: string, name: string): unknown {
  const { catalog, request, now } = context;
  const panel = catalog.dashboards
    .get(dashboard)
    ?.panels.find((each) => each.name.toLowerCase() === name.toLowerCase());
  if (!panel?.page) throw notFound(context);
  const source = panelView(panel, context, now)?.source;
  if (!source) throw notAllowed(context);
  const preset = { ...source.params, CountPerPage: source.hasChart ? MAX_PAGE_SIZE : source.rows };
  const defaults = Object.entries(preset).filter(([param]) => context.params.all(param).length === 0);
  const params = new Params({ ...(request.query as object), ...Object.fromEntries(defaults) });
  return handleRead({ ...context, params }, { kind: 'page', page: getOrThrow(catalog.pages, panel.page) });
}
