/** Who may see the figures, and who may also see the rows behind them. */
import {
  type Context,
  createExtensionPoint,
  getOrThrow,
  isGranted,
  prefixOf,
  type RequestContext,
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

/**
 * A caller who sees only totals has them counted with the scope of its region's regulator. This context never reads
 * single rows.
 */
export function totalsContext(context: RequestContext): Context {
  const { caller, catalog } = context;
  if (!seesOnlyTotals(context)) return context;
  const { code } = catalog.region;
  return {
    ...context,
    caller: { ...caller, kind: 'regulator', reach: code ? { startsWith: prefixOf(code) } : undefined },
  };
}
