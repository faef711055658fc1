/** The rows of MenuCompare: every page, with its state in one region beside that in another or in the files. */
import { map, uniqBy } from 'lodash-es';
import { canManageRegion } from '../../schema/access.ts';
import { getOrThrow } from '../../schema/fields.ts';
import { flattenMenu } from '../../schema/menu-tree.ts';
import type { Catalog } from '../../schema/model.ts';
import { isRegionCode } from '../../schema/region-code.ts';
import type { RowStore } from '../row-store.ts';
import { catalogFor } from '../runtime.ts';
import { regionNameOf, regionOfDraft, regionalRows } from './regional.ts';
import { isDisabledAbove, overriddenSwitches, setSwitches } from './switches.ts';

function isEnabled({ pages, disabled }: Catalog, id: string): boolean {
  return pages.has(id) && !disabled.has(id);
}

export const features: RowStore = {
  ...regionalRows('page', (catalog, context, requiredValues) => {
    const { runtime, caller, t } = context;
    const versusCode = requiredValues('versusCode')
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
          module: page.module?.name,
          moduleTitle: page.module?.title,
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
