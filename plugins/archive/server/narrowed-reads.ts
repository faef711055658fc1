/**
 * Routes that each return part of a declared list or detail. They read through that declaration, so its permission and
 * scope apply.
 */
import { find } from 'lodash-es';
import { named } from '../../../engine/schema/fields.ts';
import { keyFilter } from '../../../engine/schema/link/detail.ts';
import type { Filter } from '../../../engine/schema/model.ts';
import { type Call, expectGranted, notFound, type Route } from '../../../engine/server/http/call.ts';
import { answerRecord, answerTab } from '../../../engine/server/http/detail-readers.ts';
import { answerRows, openList } from '../../../engine/server/http/rows-reply.ts';
import { listQuery } from '../../../engine/server/query/list-query.ts';
import { Params } from '../../../engine/server/query/params.ts';

const OWNERSHIP = ['barcode', 'stationId', 'stationName', 'belongType', 'departmentName'];
const MODULES = ['GasCylinder', 'IndustryCylinder', 'VehicleCylinder'];

function lastFilling(call: Call): Promise<unknown> {
  const cylinder = named(call.catalog.entities, 'cylinder');
  const rows = find(cylinder.detail?.tabs, { name: 'fillings' })?.rows;
  if (!rows) throw notFound(call);
  call.params.refuseOthersThan(rows.keys.map(({ name }) => name));
  const params = new Params({ ...(call.request.query as object), CountPerPage: 1 });
  return answerTab({ ...call, params }, cylinder, rows);
}

function ownership(call: Call): Promise<unknown> {
  const { detail, fields } = named(call.catalog.entities, 'cylinder');
  if (!detail) throw notFound(call);
  return answerRecord(call, {
    ...detail.record,
    columns: OWNERSHIP.map((name) => named(fields, name)).map((field) => ({
      name: field.name,
      title: field.title,
      field,
    })),
    filters: [...detail.record.filters, keyFilter('Barcode', named(fields, 'barcode'))],
  });
}

/** The list of abnormal cylinders (异常气瓶明细), with exact matching in place of substring matching. */
function abnormalByWholeCode(call: Call): Promise<unknown> {
  const category = call.params.count('CylinderCategory', MODULES.length) ?? 1;
  const page = named(call.catalog.pages, `${MODULES[category - 1]}/AbnormalCylinderList`);
  expectGranted(call, page);
  const filters = page.list.filters.map((each): Filter =>
    each.op === 'contains' ? { ...each, op: 'eq' } : each,
  );
  const list = openList(call, { ...page.list, filters }, ['PageIndex', 'CountPerPage']);
  return answerRows(call, listQuery(list, call.params), page.pageSize);
}

export const narrowedReads = Object.entries({
  CylinderLastFilling: lastFilling,
  belongTo: ownership,
  AbnormalCylinderAccurateList: abnormalByWholeCode,
}).map(([name, handle]): Route => ({
  method: 'GET',
  path: `/api/samr/Cylinder/${name}`,
  access: 'signedIn',
  handle,
}));
