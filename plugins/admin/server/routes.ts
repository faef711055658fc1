import {
  canListEntity,
  canManageRegion,
  catalogFor,
  type Context,
  invalidRegionCode,
  isGranted,
  isRegionCode,
  msg,
  paramsWithBody,
  readListedRow,
  regionalId,
  RequestError,
  type Route,
  runInTransaction,
  runPageAction,
  saveReply,
  type WriteEndpoint,
} from 'qiping/plugin';
import { AUTH } from '../../login/index.ts';

function findSwitchAction({ catalog, caller }: Context): WriteEndpoint | undefined {
  return [...catalog.writers.values()]
    .flat()
    .find(
      ({ page, action }) =>
        page.list.entity.store === 'features' && isGranted(catalog, caller, page, action.name),
    );
}

/** Sets the same switch as MenuCompare, but takes a page and a region instead of a row's id. */
export const featuresRoute: Route = {
  method: 'POST',
  path: '/api/features',
  idempotency: 'inTransaction',
  access: 'signedIn',
  permits: (context) => findSwitchAction(context) !== undefined,
  handle(context) {
    const params = paramsWithBody(context);
    params.rejectUnknown(['page', 'enabled', 'region']);
    const [page, region = context.catalog.region.code ?? ''] = [
      params.required('page'),
      params.one('region'),
    ];
    params.required('enabled');
    const { codes } = context.catalog.region;
    if (!isRegionCode(codes, region)) throw new RequestError('badRequest', invalidRegionCode(codes, region));
    if (!canManageRegion(context.caller, region))
      throw new RequestError('forbidden', msg('只能设置本地区及其下级地区'));
    if (!catalogFor(context.runtime, region).pages.has(page))
      throw new RequestError('notFound', msg('没有页面 {page}', { page }));
    const { page: listing, action } = findSwitchAction(context) as WriteEndpoint;
    const body = { id: regionalId(region, page), enabled: params.flag('enabled') };
    return runInTransaction(context, async (opened) =>
      saveReply(await runPageAction(opened, listing.id, action.name, body), opened),
    );
  },
};

export const rolePermissionRoute: Route = {
  method: 'GET',
  path: `${AUTH}/GetRolePermission`,
  access: 'signedIn',
  permits: (context) => canListEntity(context, 'role'),
  async handle(context) {
    const { pages } = await readListedRow(context, 'role', context.params.requiredId('RoleId'), ['pages']);
    return { pages };
  },
};
