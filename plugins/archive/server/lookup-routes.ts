/**
 * Routes that each return part of a declared list or detail. They read through that declaration, so its permission and
 * scope apply.
 */
import {
  assertGranted,
  type Filter,
  getOrThrow,
  keyFilter,
  notFound,
  readRecord,
  replyWithList,
  type RequestContext,
  type Route,
} from 'qiping/plugin';

const OWNERSHIP_FIELDS = ['barcode', 'stationId', 'stationName', 'belongType', 'departmentName'];
const CATEGORY_GROUPS = ['GasCylinder', 'IndustryCylinder', 'VehicleCylinder'];

function readOwnership(context: RequestContext): Promise<unknown> {
  const { detail, fields } = getOrThrow(context.catalog.entities, 'cylinder');
  if (!detail) throw notFound(context);
  return readRecord(context, {
    ...detail.record,
    columns: OWNERSHIP_FIELDS.map((name) => getOrThrow(fields, name)).map((field) => ({
      name: field.name,
      title: field.title,
      field,
    })),
    filters: [...detail.record.filters, keyFilter('Barcode', getOrThrow(fields, 'barcode'))],
  });
}

/** The list of abnormal cylinders (异常气瓶明细), with exact matching in place of substring matching. */
function listAbnormalByExactCode(context: RequestContext): Promise<unknown> {
  const category = context.params.count('CylinderCategory', CATEGORY_GROUPS.length) ?? 1;
  const page = context.catalog.pages.get(`${CATEGORY_GROUPS[category - 1]}/AbnormalCylinderList`);
  if (!page) throw notFound(context);
  assertGranted(context, page);
  const filters = page.list.filters.map((each): Filter =>
    each.op === 'contains' ? { ...each, op: 'eq' } : each,
  );
  return replyWithList(context, { ...page.list, filters }, page.pageSize);
}

export const cylinderLookupRoutes = Object.entries({
  belongTo: readOwnership,
  AbnormalCylinderAccurateList: listAbnormalByExactCode,
}).map(([name, handle]): Route => ({
  method: 'GET',
  path: `/api/samr/Cylinder/${name}`,
  access: 'signedIn',
  handle,
}));
