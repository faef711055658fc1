import { find } from 'lodash-es';
import { getOrThrow, notFound, readTab, RequestParams, type Route } from 'qiping/plugin';

/** The first row of a cylinder's tab of fillings. It reads through that tab, so the tab's permission and scope apply. */
export const lastFillingRoute: Route = {
  method: 'GET',
  path: '/api/samr/Cylinder/CylinderLastFilling',
  access: 'signedIn',
  handle(context) {
    const cylinder = getOrThrow(context.catalog.entities, 'cylinder');
    const rows = find(cylinder.detail?.tabs, { name: 'fillings' })?.rows;
    if (!rows) throw notFound(context);
    context.params.rejectUnknown(rows.keys.map(({ name }) => name));
    const params = new RequestParams({ ...(context.request.query as object), CountPerPage: 1 });
    return readTab({ ...context, params }, cylinder, rows);
  },
};
