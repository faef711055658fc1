/** Rows that exist once for each region, such as the state of a page there. Without regions, they exist once. */
import { uniq } from 'lodash-es';
import { canManageRegion } from '../../schema/access.ts';
import type { Values } from '../../schema/json.ts';
import type { Catalog } from '../../schema/model.ts';
import { inForce, isRegionCode, NO_REGION } from '../../schema/region-code.ts';
import { fingerprintOf, type RequiredValues, type RowStore } from '../row-store.ts';
import { catalogFor, type Context } from '../runtime.ts';
import type { Draft } from '../write/draft.ts';

/** A row's id is its region's code followed by nine digits, so that the region can be read from the id. */
const REGION_ID_FACTOR = 1e9;

export function regionalId(region: string, key: string): number {
  return Number(region) * REGION_ID_FACTOR + fingerprintOf(key);
}

/** In a project that has no regions, the site's title is used as the region's name. */
export function regionNameOf({ runtime, catalog, t }: Context, code: string): string {
  return code === NO_REGION ? t(catalog.region.title) : (runtime.configuration.regionNames.get(code) ?? code);
}

export function regionOfRow({ divisionCode }: Values): string {
  return String(divisionCode ?? NO_REGION);
}

/**
 * Builds the rows of the regions that a query names, or else of the caller's own. `key` is the field that identifies a
 * row.
 */
export function regionalRows(
  key: string,
  rowsIn: (catalog: Catalog, context: Context, requiredValues: RequiredValues) => Values[],
): Pick<RowStore, 'rows' | 'labelPrefix'> {
  const rows: RowStore['rows'] = (context, requiredValues) => {
    const named = [
      ...requiredValues('id').map((id) => Math.floor(Number(id) / REGION_ID_FACTOR)),
      ...requiredValues('divisionCode'),
    ];
    const { codes, code = NO_REGION } = context.catalog.region;
    const regions = codes && named.length > 0 ? uniq(named.map(String)) : [code];
    return regions
      .filter((region) => isRegionCode(codes, region) && canManageRegion(context.caller, region))
      .flatMap((divisionCode) => {
        const regionColumns = { divisionCode, divisionName: regionNameOf(context, divisionCode) };
        return rowsIn(catalogFor(context.runtime, divisionCode), context, requiredValues).map((row) => ({
          ...row,
          ...regionColumns,
          id: regionalId(divisionCode, String(row[key])),
        }));
      });
  };
  return {
    rows,
    labelPrefix: ({ divisionCode: code }, context) => (code ? regionNameOf(context, String(code)) : ''),
  };
}

/** The region that a draft is for, and its catalog. */
export function regionOfDraft(
  { values }: Pick<Draft, 'values'>,
  { runtime }: Context,
): { divisionCode: string; catalog: Catalog } {
  const divisionCode = regionOfRow(values);
  return { divisionCode, catalog: catalogFor(runtime, divisionCode) };
}

/** Where the value that holds in a region was set. */
export function editOrigin(
  edits: { divisionCode: string }[],
  { region }: Catalog,
): 'default' | 'above' | 'here' {
  const last = inForce(edits, region.code).at(-1);
  return !last ? 'default' : last.divisionCode === (region.code ?? NO_REGION) ? 'here' : 'above';
}
