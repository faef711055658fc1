/** The rows of MenuCompare: every page, with its state in one division beside that in another or in the files. */
import { map, uniqBy } from 'lodash-es';
import { isGranted, reaches } from '../../../engine/schema/access.ts';
import { isDivision, notADivision } from '../../../engine/schema/division.ts';
import { named } from '../../../engine/schema/fields.ts';
import type { Catalog, Writer } from '../../../engine/schema/model.ts';
import { walk } from '../../../engine/schema/outline.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import { paramsWithBody, type Route } from '../../../engine/server/http/call.ts';
import { saveReply } from '../../../engine/server/idempotency/record.ts';
import { catalogIn, type Context } from '../../../engine/server/platform.ts';
import { Refusal } from '../../../engine/server/refusal.ts';
import type { RowStore } from '../../../engine/server/row-store.ts';
import { perform } from '../../../engine/server/write/perform.ts';
import { divisionNameOf, placeOf, regionalId, regionalRows } from './regional.ts';
import { isClosedAbove, lowerSwitches, throwSwitches } from './switches.ts';

function isOn({ pages, disabled }: Catalog, id: string): boolean {
  return pages.has(id) && !disabled.has(id);
}

export const features: RowStore = {
  ...regionalRows('page', (catalog, context, asked) => {
    const { platform, caller, t } = context;
    const versusCode = asked('versusCode')
      .map(String)
      .find((code) => isDivision(code) && reaches(caller, code));
    const versus = versusCode ? catalogIn(platform, versusCode) : platform.schemas.catalog();
    const versusName = versusCode ? divisionNameOf(context, versusCode) : t('标准版本');
    const excepted = map(lowerSwitches(context, catalog), 'page');
    const rows = [catalog, versus]
      .flatMap(({ outline }) => walk(outline))
      .flatMap(({ entry: { page, code }, above: [group, section] }) => {
        if (!page) return [];
        const [enabled, versusEnabled] = [isOn(catalog, page.id), isOn(versus, page.id)];
        return {
          page: page.id,
          menuCode: code,
          groupTitle: group?.title,
          sectionTitle: section?.title,
          title: page.title,
          description: page.description,
          isPresent: catalog.pages.has(page.id),
          isEssential: page.isEssential,
          isClosedAbove: isClosedAbove(context, catalog.region.code, page.id),
          hasExceptions: excepted.includes(page.id),
          enabled,
          versusCode,
          versusName,
          versusEnabled,
          isDifferent: enabled !== versusEnabled,
        };
      });
    return uniqBy(rows, 'page');
  }),

  async save(draft, writing) {
    const { divisionCode, catalog } = placeOf(draft, writing);
    await throwSwitches(
      writing,
      divisionCode,
      [named(catalog.pages, String(draft.values.page))],
      draft.values.enabled === true,
    );
    return Number(draft.values.id);
  },
};

function switchboardOf({ catalog, caller }: Context): Writer | undefined {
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
  access: 'signedIn',
  permits: (context) => switchboardOf(context) !== undefined,
  handle(call) {
    const params = paramsWithBody(call);
    params.refuseOthersThan(['page', 'enabled', 'region']);
    const [page, region = call.catalog.region.code ?? ''] = [params.required('page'), params.one('region')];
    params.required('enabled');
    if (!isDivision(region)) throw new Refusal('badRequest', notADivision(region));
    if (!reaches(call.caller, region)) throw new Refusal('forbidden', phrase('只能设置本地区及其下级地区'));
    if (!catalogIn(call.platform, region).pages.has(page))
      throw new Refusal('notFound', phrase('没有页面 {page}', { page }));
    return perform(
      call,
      switchboardOf(call) as Writer,
      {
        id: regionalId(region, page),
        enabled: params.flag('enabled'),
      },
      saveReply,
    );
  },
};
