/** Who may see the figures, and who may also see the rows behind them. */
import {
  type Context,
  createExtensionPoint,
  getOrThrow,
  isGranted,
  prefixOf,
  type Values,
  withoutScope,
} from 'qiping/plugin';
import { ENTERPRISES, USAGE } from '../protocol.ts';

/** The kinds of caller that see their region's totals without having its reports. */
export const totalsOnlyKinds = createExtensionPoint<string>();

export function seesOnlyTotals(context: Context): boolean {
  return totalsOnlyKinds.list(context).includes(context.caller.kind);
}

export function mayReadReports({ catalog, caller }: Context): boolean {
  return [USAGE, ENTERPRISES].every((id) => isGranted(catalog, caller, getOrThrow(catalog.pages, id)));
}

export function mayReadTotals(context: Context): boolean {
  const isOn = ![USAGE, ENTERPRISES].some((id) => context.catalog.disabled.has(id));
  return seesOnlyTotals(context) ? isOn : mayReadReports(context);
}

/** Reads rows by division. A caller who sees only totals gets those of its whole region, whatever its scope. */
export async function readByDivision<R extends Values>(
  context: Context,
  read: (context: Context) => Promise<R[]>,
): Promise<R[]> {
  if (!seesOnlyTotals(context)) return read(context);
  const { code } = context.catalog.region;
  if (!code) return [];
  const rows = await read(
    withoutScope(context, "the region's totals count rows that this caller may not list"),
  );
  return rows.filter(({ divisionCode }) => String(divisionCode).startsWith(prefixOf(code)));
}
