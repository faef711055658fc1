/** The rows of MenuCompare: every page, with its state in one region beside that in another or in the files. */
import { map, uniqBy } from 'lodash-es';
import {
  canManageRegion,
  type Catalog,
  catalogFor,
  type Context,
  flattenMenu,
  getOrThrow,
  invalidRegionCode,
  isGranted,
  isRegionCode,
  msg,
  paramsWithBody,
  RequestError,
  type Route,
  type RowStore,
  runAction,
  saveReply,
  type WriteEndpoint,
} from 'qiping/plugin';
import { regionNameOf, regionOfDraft, regionalId, regionalRows } from './regional.ts';
import { isDisabledAbove, overriddenSwitches, setSwitches } from './switches.ts';

function isEnabled({ pages, disabled }: Catalog, id: string): boolean {
  return pages.has(id) && !disabled.has(id);
}

export const features: RowStore = {
  ...regionalRows('page', (catalog, context, asked) => {
    const { runtime, caller, t } = context;
    const versusCode = asked('versusCode')
      .map(String)
      .find((code) => isRegionCode(catalog.region.codes, code) && canManageRegion(caller, code));
    const versus = versusCode ? catalogFor(runtime, versusCode) : runtime.schemas.catalog();
    const versusName = versusCode ? regionNameOf(context, versusCode) : t('标准版本');
    const overriddenPages = map(overriddenSwitches(context, catalog), 'page');
    const rows = [catalog, versus]
      .flatMap(({ menuTree: outline }) => flattenMenu(outline))
      .flatMap(({ entry: { page, code }, above: [group, section] }) => {
        if (!page) return [];
        const [enabled, versusEnabled] = [isEnabled(catalog, page.id), isEnabled(versus, page.id)];
        return {
          page: page.id,
          menuCode: code,
          groupTitle: group?.title,
          sectionTitle: section?.title,
          title: page.title,
          description: page.description,
          isPresent: catalog.pages.has(page.id),
          isEssential: page.isEssential,
          isClosedAbove: isDisabledAbove(context, catalog.region.code, page.id),
          hasExceptions: overriddenPages.includes(page.id),
          enabled,
          versusCode,
          versusName,
          versusEnabled,
          isDifferent: enabled !== versusEnabled,
        };
      });
    return uniqBy(rows, 'page');
  }),

  async save(draft, context) {
    const { divisionCode, catalog } = regionOfDraft(draft, context);
    await setSwitches(
      context,
      divisionCode,
      [getOrThrow(catalog.pages, String(draft.values.page))],
      draft.values.enabled === true,
    );
    return Number(draft.values.id);
  },
};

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
    return runAction(
      context,
      findSwitchAction(context) as WriteEndpoint,
      {
        id: regionalId(region, page),
        enabled: params.flag('enabled'),
      },
      saveReply,
    );
  },
};
