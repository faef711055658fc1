import { partition } from 'lodash-es';
import { isGranted } from '../../../engine/schema/access.ts';
import { isBelow, prefixOf } from '../../../engine/schema/region-code.ts';
import { getOrThrow } from '../../../engine/schema/fields.ts';
import type { Values } from '../../../engine/schema/json.ts';
import { msg } from '../../../engine/schema/messages.ts';
import type { RequestContext, Route } from '../../../engine/server/request-context.ts';
import { readPanel } from '../../../engine/server/http/dashboards.ts';
import { type Context, forReport } from '../../../engine/server/runtime.ts';
import type { ServerPlugin } from '../../../engine/server/plugin.ts';
import { selectAll } from '../../../engine/server/query/query.ts';
import { readRows } from '../../../engine/server/query/read.ts';
import {
  type DivisionFigures,
  ENTERPRISES,
  type Figures,
  type Selection,
  SUMMARY,
  USAGE,
} from '../protocol.ts';
import { readDistrictFigures, sumFigures } from './figures.ts';
import { readSamples } from './samples.ts';

function mayReadReports({ catalog, caller }: Context): boolean {
  return [USAGE, ENTERPRISES].every((id) => isGranted(catalog, caller, getOrThrow(catalog.pages, id)));
}

function mayReadTotals(context: Context): boolean {
  const { catalog, caller } = context;
  const isOn = ![USAGE, ENTERPRISES].some((id) => catalog.disabled.has(id));
  return caller.kind === 'insurer' ? isOn : mayReadReports(context);
}

/**
 * An insurer may see totals, so they are counted with the scope of its region's regulator. This context never reads
 * single rows.
 */
function totalsContext(context: RequestContext): Context {
  const { caller, catalog } = context;
  if (caller.kind !== 'insurer') return context;
  const { code } = catalog.region;
  return {
    ...context,
    caller: { ...caller, kind: 'regulator', reach: code ? { startsWith: prefixOf(code) } : undefined },
  };
}

function parseSelection({ params }: RequestContext): Selection {
  params.rejectUnknown(['CylinderCategory', 'DivisionCode']);
  return { CylinderCategory: params.one('CylinderCategory'), DivisionCode: params.one('DivisionCode') };
}

async function readSummary(context: RequestContext): Promise<Figures | undefined> {
  const figures = sumFigures(await readDistrictFigures(totalsContext(context), parseSelection(context)));
  if (Object.values(figures).some(Boolean)) return figures;
  context.reply.status(204);
  return undefined;
}

/**
 * Returns the figures of each division directly below the selected one, or below the caller's. Rows in none of them
 * come last, under the selected division's own code, so that the parts add up to the whole. A district has only that
 * last row.
 */
async function readFiguresByDivision(call: RequestContext): Promise<DivisionFigures[]> {
  const [context, selection] = [totalsContext(call), parseSelection(call)];
  const rows = await readDistrictFigures(context, selection);
  const top = selection.DivisionCode ?? call.catalog.region.code ?? '';
  const entity = getOrThrow(call.catalog.entities, 'division');
  const [code, name] = [getOrThrow(entity.fields, 'divisionCode'), getOrThrow(entity.fields, 'divisionName')];
  const below = await readRows(context, {
    entity,
    where: { kind: 'compare', path: [code], op: 'startsWith', value: prefixOf(top) },
    select: selectAll([code, name]),
    sort: { field: code, order: 'asc' },
  });
  const listed = below.map((row) => ({
    divisionCode: String(row.divisionCode),
    divisionName: String(row.divisionName),
  }));
  const [[own], lower] = partition(listed, { divisionCode: top });
  const children = lower.filter(
    ({ divisionCode }) => !lower.some((other) => isBelow(divisionCode, other.divisionCode)),
  );
  const isIn = (row: Values, division: string): boolean =>
    String(row.divisionCode).startsWith(prefixOf(division));
  const figures = children.map((child) => ({
    ...child,
    ...sumFigures(rows.filter((row) => isIn(row, child.divisionCode))),
  }));
  const rest = sumFigures(
    rows.filter((row) => isIn(row, top) && !children.some(({ divisionCode }) => isIn(row, divisionCode))),
  );
  if (own && children.length === 0) return [{ ...own, ...rest }];
  if (!own || !Object.values(rest).some(Boolean)) return figures;
  const divisionName = call.t(msg('{name}本级', { name: own.divisionName }));
  return [...figures, { ...own, divisionName, ...rest }];
}

const reportRoute = (path: string, permits: Route['permits'], handle: Route['handle']): Route => ({
  method: 'GET',
  path,
  access: 'signedIn',
  permits,
  handle: (context) => handle(forReport(context)),
});

export const cockpit: ServerPlugin = {
  routes: [
    reportRoute(`${SUMMARY}/Summary`, mayReadTotals, readSummary),
    ...['jsc_QueryByDivision', 'NewFrontQueryByDivision'].map((name) =>
      reportRoute(`${SUMMARY}/${name}`, mayReadTotals, readFiguresByDivision),
    ),
    ...['random', 'QR_Random'].map((name) =>
      reportRoute(`${SUMMARY}/${name}`, mayReadReports, (context) =>
        readSamples(context, parseSelection(context)),
      ),
    ),
    reportRoute('/api/samr/DashboardWuhan/:panel', undefined, (context) =>
      readPanel(context, 'wuhan', context.segments.panel ?? ''),
    ),
  ],
};
