/** The project's modules, and the switch that turns all the pages of one on or off. */
import { compact, map, uniqBy } from 'lodash-es';
import { msg } from '../../schema/messages.ts';
import type { Catalog, Page } from '../../schema/model.ts';
import { RequestError } from '../errors.ts';
import type { RowStore } from '../row-store.ts';
import { regionalId, regionalRows, regionOfDraft } from './regional.ts';
import { isDisabledAbove, setSwitches } from './switches.ts';

/** Essential pages stay on, so that an administrator can always undo the switch. */
function switchablePages({ pages }: Catalog, module: string): Page[] {
  return [...pages.values()].filter((page) => page.module?.name === module && !page.isEssential);
}

export const modules: RowStore = {
  ...regionalRows('module', (catalog, { runtime }) =>
    uniqBy(compact(map([...catalog.pages.values()], 'module')), 'name').map(({ name, title }) => ({
      module: name,
      title,
      position: runtime.modules.findIndex((each) => each.name === name),
      enabled: switchablePages(catalog, name).some(({ id }) => !catalog.disabled.has(id)),
    })),
  ),

  async save(draft, context) {
    const { divisionCode, catalog } = regionOfDraft(draft, context);
    const [module, enabled] = [String(draft.values.module), draft.values.enabled === true];
    const pages = switchablePages(catalog, module);
    if (pages.length === 0) throw new RequestError('notFound', msg('没有模块 {module}', { module }));
    // Switching a module on restores its defaults: what the files or a higher authority have turned off stays off.
    const offByDefault = context.runtime.schemas.catalog(divisionCode).disabled;
    const defaults = pages.filter(({ id }) => !offByDefault.has(id));
    const allowed = defaults.filter(({ id }) => !isDisabledAbove(context, divisionCode, id));
    // If all are locked, passing them on gives the error that says so.
    const toEnable = allowed.length > 0 ? allowed : defaults;
    // Unlike a page's switch, this one does not show what lower regions have turned off, so it must not reopen that.
    await setSwitches(context, divisionCode, enabled ? toEnable : pages, enabled, {
      keepsDisabledBelow: true,
    });
    return regionalId(divisionCode, module);
  },
};
