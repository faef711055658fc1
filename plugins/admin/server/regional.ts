/** Rows that exist once for each division, such as the state of a page there. */
import { find, uniq } from 'lodash-es';
import { reaches } from '../../../engine/schema/access.ts';
import { inForce, isDivision } from '../../../engine/schema/division.ts';
import type { Values } from '../../../engine/schema/json.ts';
import type { Catalog } from '../../../engine/schema/model.ts';
import { catalogIn, type Context } from '../../../engine/server/platform.ts';
import { type Asked, fingerprintOf, type RowStore } from '../../../engine/server/row-store.ts';
import type { Draft } from '../../../engine/server/write/draft.ts';

/** A row's id is its region's code followed by nine digits, so that the region can be read from the id. */
const DIVISION_PLACE = 1e9;

export function regionalId(division: string, key: string): number {
  return Number(division) * DIVISION_PLACE + fingerprintOf(key);
}

export function divisionNameOf({ platform }: Context, code: string): string {
  const divisions = platform.configuration.records<{ divisionCode: string; divisionName: string }>(
    'division',
  );
  return find(divisions, { divisionCode: code })?.divisionName ?? code;
}

/**
 * Builds the rows of the regions that a query names, or else of the caller's own. `key` is the field that identifies a
 * row.
 */
export function regionalRows(
  key: string,
  rowsIn: (catalog: Catalog, context: Context, asked: Asked) => Values[],
): Pick<RowStore, 'rows' | 'labelPrefix'> {
  const rows: RowStore['rows'] = (context, asked) => {
    const named = [
      ...asked('id').map((id) => Math.floor(Number(id) / DIVISION_PLACE)),
      ...asked('divisionCode'),
    ];
    const divisions = named.length > 0 ? uniq(named.map(String)) : [context.catalog.region.code ?? ''];
    return divisions
      .filter((division) => isDivision(division) && reaches(context.caller, division))
      .flatMap((divisionCode) => {
        const place = { divisionCode, divisionName: divisionNameOf(context, divisionCode) };
        return rowsIn(catalogIn(context.platform, divisionCode), context, asked).map((row) => ({
          ...row,
          ...place,
          id: regionalId(divisionCode, String(row[key])),
        }));
      });
  };
  return { rows, labelPrefix: ({ divisionCode }, context) => divisionNameOf(context, String(divisionCode)) };
}

/** The division that a draft is for, and its catalog. */
export function placeOf(
  { values }: Pick<Draft, 'values'>,
  { platform }: Context,
): { divisionCode: string; catalog: Catalog } {
  const divisionCode = String(values.divisionCode);
  return { divisionCode, catalog: catalogIn(platform, divisionCode) };
}

/** Where the value that holds in a division was set. */
export function originOf(
  edits: { divisionCode: string }[],
  { region }: Catalog,
): 'default' | 'above' | 'here' {
  const last = inForce(edits, region.code).at(-1);
  return !last ? 'default' : last.divisionCode === region.code ? 'here' : 'above';
}
