import {
  canListEntity,
  canManageRegion,
  catalogFor,
  type Context,
  invalidRegionCode,
  isGranted,
  isRegionCode,
  msg,
  notAllowed,
  paramsWithBody,
  readListedRow,
  regionalId,
  RequestError,
  type Route,
  runInTransaction,
  runPageAction,
  saveReply,
  type Values,
  type WriteEndpoint,
} from 'qiping/plugin';
import { AUTH } from '../../login/index.ts';

function findSwitchAction({ catalog, caller }: Context, store: string): WriteEndpoint | undefined {
  return [...catalog.writers.values()]
    .flat()
    .find(
      ({ page, action }) => action.entity.store === store && isGranted(catalog, caller, page, action.name),
    );
}

function runSwitch(context: Context, store: string, body: Values): Promise<unknown> {
  const found = findSwitchAction(context, store);
  if (!found) throw notAllowed(context);
  return runInTransaction(context, async (transaction) =>
    saveReply(await runPageAction(transaction, found.page.id, found.action.name, body), transaction),
  );
}

/** Sets the same switches as MenuCompare, but takes a page or a module, and a region, instead of a row's id. */
export const featuresRoute: Route = {
  method: 'POST',
  path: '/api/features',
  idempotency: 'inTransaction',
  access: 'signedIn',
  permits: (context) => findSwitchAction(context, 'features') !== undefined,
  handle(context) {
    const params = paramsWithBody(context);
    params.rejectUnknown(['page', 'module', 'enabled', 'region']);
    const [module, region = context.catalog.region.code ?? ''] = [params.one('module'), params.one('region')];
    params.required('enabled');
    const { codes } = context.catalog.region;
    if (!isRegionCode(codes, region)) throw new RequestError('badRequest', invalidRegionCode(codes, region));
    if (!canManageRegion(context.caller, region))
      throw new RequestError('forbidden', msg('只能设置本地区及其下级地区'));
    const enabled = params.flag('enabled');
    if (module !== undefined) {
      params.rejectUnknown(['module', 'enabled', 'region']);
      return runSwitch(context, 'modules', { module, enabled, ...(codes && { divisionCode: region }) });
    }
    const page = params.required('page');
    if (!catalogFor(context.runtime, region).pages.has(page))
      throw new RequestError('notFound', msg('没有页面 {page}', { page }));
    return runSwitch(context, 'features', { id: regionalId(region, page), enabled });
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
