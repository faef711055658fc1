/** Switches pages on or off in a division and in all below it. */
import { filter } from 'lodash-es';
import { reaches } from '../../../engine/schema/access.ts';
import { type Caller, MANAGER } from '../../../engine/schema/caller.ts';
import type { Switch } from '../../../engine/schema/configure/edits.ts';
import { inForce, isBelow } from '../../../engine/schema/division.ts';
import type { Catalog, Page } from '../../../engine/schema/model.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import { EDIT_TABLES } from '../../../engine/server/configuration.ts';
import { replaceRecords } from '../../../engine/server/database/records.ts';
import { catalogIn, type Context } from '../../../engine/server/platform.ts';
import { Refusal } from '../../../engine/server/refusal.ts';
import type { Writing } from '../../../engine/server/write/draft.ts';

/** A page that a higher authority has switched off can be switched on only by that authority. */
function isBinding({ enabled, decidedBy }: Switch, caller: Caller): boolean {
  return !enabled && !reaches(caller, decidedBy);
}

export function isClosedAbove(
  { platform, caller }: Context,
  division: string | undefined,
  page: string,
): boolean {
  const deciding = inForce(filter(platform.configuration.edits.switches, { page }), division).at(-1);
  return deciding !== undefined && isBinding(deciding, caller);
}

function authorityOf({ kind, region = '' }: Caller): string {
  return kind === MANAGER ? '' : region;
}

/**
 * The switches that setting one in this region would override: differing ones below it, and one here that a lower
 * authority turned off.
 */
export function lowerSwitches(
  { platform, caller }: Context,
  { region: { code = '' }, disabled }: Catalog,
): Switch[] {
  return platform.configuration.edits.switches.filter((each) => {
    const { divisionCode, page, enabled, decidedBy } = each;
    if (isBinding(each, caller)) return false;
    return divisionCode === code
      ? !enabled && decidedBy !== authorityOf(caller)
      : isBelow(divisionCode, code) && enabled === disabled.has(page);
  });
}

export async function throwSwitches(
  writing: Writing,
  division: string,
  pages: Page[],
  enabled: boolean,
): Promise<void> {
  const { db, platform, caller } = writing;
  const { disabled } = catalogIn(platform, division);
  for (const { id: page, title } of pages) {
    const switches = filter(platform.configuration.edits.switches, { page });
    const isClosed = isClosedAbove(writing, division, page);
    if (enabled && isClosed)
      throw new Refusal(
        'forbidden',
        phrase('“{title}”是上级停用的，只有上级可以启用', { title: phrase(title) }),
      );
    for (const { divisionCode } of switches.filter(
      (each) => isBelow(each.divisionCode, division) && !isBinding(each, caller),
    ))
      await replaceRecords(db, EDIT_TABLES.switches, { divisionCode, page }, []);
    if (enabled ? !disabled.has(page) : isClosed) continue;
    const decidedBy = authorityOf(caller);
    await replaceRecords(db, EDIT_TABLES.switches, { divisionCode: division, page }, [
      { enabled, decidedBy },
    ]);
  }
}
