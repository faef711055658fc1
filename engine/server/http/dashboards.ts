/** A dashboard has no query of its own. Each panel reads its page, under that page's permission. */
import { named } from '../../schema/fields.ts';
import { DASHBOARD, MAX_PAGE_SIZE } from '../../schema/protocol.ts';
import { dashboardView, panelView } from '../../schema/view/dashboard-view.ts';
import { Params } from '../query/params.ts';
import { type Call, notAllowed, notFound, presentationOf, type Route } from './call.ts';
import { answer } from './readers.ts';

export const dashboardRoute: Route = {
  method: 'GET',
  path: DASHBOARD,
  access: 'signedIn',
  handle(call) {
    const { dashboards } = call.catalog;
    // A host may name a dashboard that no file defines.
    const dashboard = dashboards.get(presentationOf(call).temstyle ?? '') ?? named(dashboards, 'default');
    return dashboardView(dashboard, call, call.now);
  },
};

/** Reads the rows and the summary of one panel. The request may add filters of the panel's page. */
export function answerPanel(call: Call, dashboard: string, name: string): unknown {
  const { catalog, request, now } = call;
  const panel = catalog.dashboards
    .get(dashboard)
    ?.panels.find((each) => each.name.toLowerCase() === name.toLowerCase());
  if (!panel?.page) throw notFound(call);
  const source = panelView(panel, call, now)?.source;
  if (!source) throw notAllowed(call);
  const preset = { ...source.params, CountPerPage: source.hasChart ? MAX_PAGE_SIZE : source.rows };
  const kept = Object.entries(preset).filter(([param]) => call.params.all(param).length === 0);
  const params = new Params({ ...(request.query as object), ...Object.fromEntries(kept) });
  return answer({ ...call, params }, { kind: 'page', page: named(catalog.pages, panel.page) });
}
