import { find } from 'lodash-es';
import { getOrThrow } from '../../../engine/schema/fields.ts';
import { readTab } from '../../../engine/server/http/detail-readers.ts';
import { notFound, type Route } from '../../../engine/server/request-context.ts';
import { Params } from '../../../engine/server/params.ts';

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
    const params = new Params({ ...(context.request.query as object), CountPerPage: 1 });
    return readTab({ ...context, params }, cylinder, rows);
  },
};
