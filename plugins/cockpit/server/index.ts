import { partition } from 'lodash-es';
import { isGranted } from '../../../engine/schema/access.ts';
import { isBelow, prefixOf } from '../../../engine/schema/division.ts';
import { named } from '../../../engine/schema/fields.ts';
import type { Values } from '../../../engine/schema/json.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import type { Call, Route } from '../../../engine/server/http/call.ts';
import { answerPanel } from '../../../engine/server/http/dashboards.ts';
import { type Context, forReport } from '../../../engine/server/platform.ts';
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
import { districtRows, totalOf } from './figures.ts';
import { samplesOf } from './samples.ts';

function hasReports({ catalog, caller }: Context): boolean {
  return [USAGE, ENTERPRISES].every((id) => isGranted(catalog, caller, named(catalog.pages, id)));
}

function hasTotals(context: Context): boolean {
  const { catalog, caller } = context;
  const isOn = ![USAGE, ENTERPRISES].some((id) => catalog.disabled.has(id));
  return caller.kind === 'insurer' ? isOn : hasReports(context);
}

/**
 * An insurer may see totals, so they are counted with the scope of its region's regulator. This context never reads
 * single rows.
 */
function counting(call: Call): Context {
  const { caller, catalog } = call;
  if (caller.kind !== 'insurer') return call;
  const { code } = catalog.region;
  return {
    ...call,
    caller: { ...caller, kind: 'regulator', reach: code ? { startsWith: prefixOf(code) } : undefined },
  };
}

function selectionOf({ params }: Call): Selection {
  params.refuseOthersThan(['CylinderCategory', 'DivisionCode']);
  return { CylinderCategory: params.one('CylinderCategory'), DivisionCode: params.one('DivisionCode') };
}

async function summary(call: Call): Promise<Figures | undefined> {
  const figures = totalOf(await districtRows(counting(call), selectionOf(call)));
  if (Object.values(figures).some(Boolean)) return figures;
  call.reply.status(204);
  return undefined;
}

/**
 * Returns the figures of each division directly below the selected one, or below the caller's. Rows in none of them
 * come last, under the selected division's own code, so that the parts add up to the whole. A district has only that
 * last row.
 */
async function byDivision(call: Call): Promise<DivisionFigures[]> {
  const [context, selection] = [counting(call), selectionOf(call)];
  const rows = await districtRows(context, selection);
  const top = selection.DivisionCode ?? call.catalog.region.code ?? '';
  const entity = named(call.catalog.entities, 'division');
  const [code, name] = [named(entity.fields, 'divisionCode'), named(entity.fields, 'divisionName')];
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
    ...totalOf(rows.filter((row) => isIn(row, child.divisionCode))),
  }));
  const rest = totalOf(
    rows.filter((row) => isIn(row, top) && !children.some(({ divisionCode }) => isIn(row, divisionCode))),
  );
  if (own && children.length === 0) return [{ ...own, ...rest }];
  if (!own || !Object.values(rest).some(Boolean)) return figures;
  const divisionName = call.t(phrase('{name}本级', { name: own.divisionName }));
  return [...figures, { ...own, divisionName, ...rest }];
}

const read = (path: string, permits: Route['permits'], handle: Route['handle']): Route => ({
  method: 'GET',
  path,
  access: 'signedIn',
  permits,
  handle: (call) => handle(forReport(call)),
});

export const cockpit: ServerPlugin = {
  routes: [
    read(`${SUMMARY}/Summary`, hasTotals, summary),
    ...['jsc_QueryByDivision', 'NewFrontQueryByDivision'].map((name) =>
      read(`${SUMMARY}/${name}`, hasTotals, byDivision),
    ),
    ...['random', 'QR_Random'].map((name) =>
      read(`${SUMMARY}/${name}`, hasReports, (call) => samplesOf(call, selectionOf(call))),
    ),
    read('/api/samr/DashboardWuhan/:panel', undefined, (call) =>
      answerPanel(call, 'wuhan', call.segments.panel ?? ''),
    ),
  ],
};
