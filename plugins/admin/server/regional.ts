/** Rows that exist once for each division, such as the state of a page there. */
import { find, uniq } from 'lodash-es';
import {
  canManageRegion,
  type Catalog,
  catalogFor,
  type Context,
  type Draft,
  fingerprintOf,
  inForce,
  isDivision,
  type RequiredValues,
  type RowStore,
  type Values,
} from 'qiping/plugin';

/** A row's id is its region's code followed by nine digits, so that the region can be read from the id. */
const REGION_ID_FACTOR = 1e9;

export function regionalId(division: string, key: string): number {
  return Number(division) * REGION_ID_FACTOR + fingerprintOf(key);
}

export function divisionNameOf({ runtime }: Context, code: string): string {
  const divisions = runtime.configuration.records<{ divisionCode: string; divisionName: string }>('division');
  return find(divisions, { divisionCode: code })?.divisionName ?? code;
}

/**
 * Builds the rows of the regions that a query names, or else of the caller's own. `key` is the field that identifies a
 * row.
 */
export function regionalRows(
  key: string,
  rowsIn: (catalog: Catalog, context: Context, asked: RequiredValues) => Values[],
): Pick<RowStore, 'rows' | 'labelPrefix'> {
  const rows: RowStore['rows'] = (context, asked) => {
    const named = [
      ...asked('id').map((id) => Math.floor(Number(id) / REGION_ID_FACTOR)),
      ...asked('divisionCode'),
    ];
    const divisions = named.length > 0 ? uniq(named.map(String)) : [context.catalog.region.code ?? ''];
    return divisions
      .filter((division) => isDivision(division) && canManageRegion(context.caller, division))
      .flatMap((divisionCode) => {
        const regionColumns = { divisionCode, divisionName: divisionNameOf(context, divisionCode) };
        return rowsIn(catalogFor(context.runtime, divisionCode), context, asked).map((row) => ({
          ...row,
          ...regionColumns,
          id: regionalId(divisionCode, String(row[key])),
        }));
      });
  };
  return { rows, labelPrefix: ({ divisionCode }, context) => divisionNameOf(context, String(divisionCode)) };
}

/** The division that a draft is for, and its catalog. */
export function regionOfDraft(
  { values }: Pick<Draft, 'values'>,
  { runtime }: Context,
): { divisionCode: string; catalog: Catalog } {
  const divisionCode = String(values.divisionCode);
  return { divisionCode, catalog: catalogFor(runtime, divisionCode) };
}

/** Where the value that holds in a division was set. */
export function editOrigin(
  edits: { divisionCode: string }[],
  { region }: Catalog,
): 'default' | 'above' | 'here' {
  const last = inForce(edits, region.code).at(-1);
  return !last ? 'default' : last.divisionCode === region.code ? 'here' : 'above';
}
