import { reject } from 'lodash-es';
import { isBelow, prefixOf } from '../region-code.ts';
import type { Catalog, Condition, List } from '../model.ts';
import type { PageSwitch } from './edits.ts';

/** The switch of the most specific region wins. */
export function configureSwitches({ disabled, pages }: Catalog, switches: PageSwitch[]): Catalog['disabled'] {
  const off = new Set(disabled);
  for (const { page, enabled } of switches) {
    if (enabled || pages.get(page)?.isEssential) off.delete(page);
    else off.add(page);
  }
  return off;
}

/**
 * The public gets its region from the domain, but sees the rows of all regions. So when a region switches a public page
 * off, its rows are removed from that page everywhere. Otherwise another domain would still show them.
 */
export function withoutDisabledRegions(list: List, switches: PageSwitch[]): List {
  const paths = [...list.entity.scope.values()].flatMap((scope) => (scope === 'all' ? [] : scope));
  const isIn = (regions: PageSwitch[]): Condition => ({
    kind: 'any',
    of: regions.flatMap(({ divisionCode }) =>
      paths
        .filter((path) => path.at(-1)?.type === 'code')
        .map((path): Condition => ({
          kind: 'compare',
          path,
          op: 'startsWith',
          value: prefixOf(divisionCode),
        })),
    ),
  });
  const disabledRegions = reject(switches, 'enabled').map((off): Condition => {
    const exceptions = switches.filter(
      ({ enabled, divisionCode }) => enabled && isBelow(divisionCode, off.divisionCode),
    );
    return { kind: 'all', of: [isIn([off]), { kind: 'not', of: isIn(exceptions) }] };
  });
  return {
    ...list,
    where: { kind: 'all', of: [list.where, { kind: 'not', of: { kind: 'any', of: disabledRegions } }] },
  };
}
