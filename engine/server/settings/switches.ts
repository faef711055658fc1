/** Switches pages on or off in a region and in all below it. */
import { filter } from 'lodash-es';
import { canManageRegion } from '../../schema/access.ts';
import { type Caller, MANAGER } from '../../schema/caller.ts';
import type { PageSwitch } from '../../schema/configure/edits.ts';
import { msg } from '../../schema/messages.ts';
import type { Catalog, Page } from '../../schema/model.ts';
import { inForce, isBelow } from '../../schema/region-code.ts';
import { EDIT_TABLES } from '../configuration.ts';
import { RequestError } from '../errors.ts';
import { replaceRecords } from '../records.ts';
import { catalogFor, type Context } from '../runtime.ts';
import type { WriteContext } from '../write/draft.ts';

/** A page that a higher authority has switched off can be switched on only by that authority. */
function isLockedFor({ enabled, decidedBy }: PageSwitch, caller: Caller): boolean {
  return !enabled && !canManageRegion(caller, decidedBy);
}

export function isDisabledAbove(
  { runtime, caller }: Context,
  region: string | undefined,
  page: string,
): boolean {
  const deciding = inForce(filter(runtime.configuration.edits.switches, { page }), region).at(-1);
  return deciding !== undefined && isLockedFor(deciding, caller);
}

function authorityOf({ kind, region = '' }: Caller): string {
  return kind === MANAGER ? '' : region;
}

/**
 * The switches that setting one in this region would override: differing ones below it, and one here that a lower
 * authority turned off.
 */
export function overriddenSwitches(
  { runtime, caller }: Context,
  { region: { code = '' }, disabled }: Catalog,
): PageSwitch[] {
  return runtime.configuration.edits.switches.filter((each) => {
    const { divisionCode, page, enabled, decidedBy } = each;
    if (isLockedFor(each, caller)) return false;
    return divisionCode === code
      ? !enabled && decidedBy !== authorityOf(caller)
      : isBelow(divisionCode, code) && enabled === disabled.has(page);
  });
}

export async function setSwitches(
  context: WriteContext,
  region: string,
  pages: Page[],
  enabled: boolean,
  { keepsDisabledBelow = false } = {},
): Promise<void> {
  const { db, runtime, caller } = context;
  const { disabled } = catalogFor(runtime, region);
  for (const { id: page, title } of pages) {
    const switches = filter(runtime.configuration.edits.switches, { page });
    const isLocked = isDisabledAbove(context, region, page);
    if (enabled && isLocked)
      throw new RequestError(
        'forbidden',
        msg('“{title}”是上级停用的，只有上级可以启用', { title: msg(title) }),
      );
    const below = switches.filter((each) => isBelow(each.divisionCode, region) && !isLockedFor(each, caller));
    for (const { divisionCode } of keepsDisabledBelow ? filter(below, 'enabled') : below)
      await replaceRecords(db, EDIT_TABLES.switches, { divisionCode, page }, []);
    if (enabled ? !disabled.has(page) : isLocked) continue;
    const decidedBy = authorityOf(caller);
    await replaceRecords(db, EDIT_TABLES.switches, { divisionCode: region, page }, [{ enabled, decidedBy }]);
  }
}
