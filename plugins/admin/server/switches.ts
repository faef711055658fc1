/** Switches pages on or off in a division and in all below it. */
import { filter } from 'lodash-es';
import { reaches } from '../../../engine/schema/access.ts';
import { type Caller, MANAGER } from '../../../engine/schema/caller.ts';
import type { Switch } from '../../../engine/schema/configure/edits.ts';
import { inForce, lineageOf } from '../../../engine/schema/division.ts';
import type { Catalog, Page } from '../../../engine/schema/model.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import { EDIT_TABLES } from '../../../engine/server/configuration.ts';
import { replaceRecords } from '../../../engine/server/database/records.ts';
import { catalogIn, type Context } from '../../../engine/server/platform.ts';
import { Refusal } from '../../../engine/server/refusal.ts';
import type { Writing } from '../../../engine/server/write/draft.ts';

function isBelow({ divisionCode }: Switch, division: string): boolean {
  return divisionCode !== division && lineageOf(divisionCode).includes(division);
}

/** What a higher authority has switched off, only it can switch on. */
function isBinding({ enabled, decidedBy }: Switch, caller: Caller): boolean {
  return !enabled && !reaches(caller, decidedBy);
}

/** The switches below a division that differ from it, and that the caller may take back. */
export function exceptionsBelow({ platform, caller }: Context, { region, disabled }: Catalog): Switch[] {
  return platform.configuration.edits.switches.filter(
    (each) =>
      isBelow(each, region.code ?? '') &&
      each.enabled === disabled.has(each.page) &&
      !isBinding(each, caller),
  );
}

export async function throwSwitches(
  { db, platform, caller }: Writing,
  division: string,
  pages: Page[],
  enabled: boolean,
): Promise<void> {
  const { disabled } = catalogIn(platform, division);
  for (const { id: page, title } of pages) {
    const switches = filter(platform.configuration.edits.switches, { page });
    const deciding = inForce(switches, division).at(-1);
    if (enabled && deciding && isBinding(deciding, caller))
      throw new Refusal(
        'forbidden',
        phrase('“{title}”是上级停用的，只有上级可以启用', { title: phrase(title) }),
      );
    for (const { divisionCode } of switches.filter(
      (each) => isBelow(each, division) && !isBinding(each, caller),
    ))
      await replaceRecords(db, EDIT_TABLES.switches, { divisionCode, page }, []);
    if (enabled !== disabled.has(page)) continue;
    const decidedBy = caller.kind === MANAGER ? '' : caller.region;
    await replaceRecords(db, EDIT_TABLES.switches, { divisionCode: division, page }, [
      { enabled, decidedBy },
    ]);
  }
}
