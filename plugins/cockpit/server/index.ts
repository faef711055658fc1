import { partition } from 'lodash-es';
import {
  findRows,
  forReport,
  isBelow,
  msg,
  type Plugin,
  prefixOf,
  readPanel,
  type RequestContext,
  type Route,
  type Values,
} from 'qiping/plugin';
import {
  COCKPIT_USER,
  type CockpitUser,
  type DivisionFigures,
  type Figures,
  type Selection,
  SUMMARY,
} from '../protocol.ts';
import { mayReadReports, mayReadTotals, readByDivision, seesOnlyTotals } from './access.ts';
import { readDistrictFigures, sumFigures } from './figures.ts';
import { readSamples } from './samples.ts';

function parseSelection({ params }: RequestContext): Selection {
  params.rejectUnknown(['CylinderCategory', 'DivisionCode']);
  return { CylinderCategory: params.one('CylinderCategory'), DivisionCode: params.one('DivisionCode') };
}

function readSelectedFigures(context: RequestContext): Promise<Values[]> {
  const selection = parseSelection(context);
  // Without a scope, the other regions would be counted only to be dropped.
  if (seesOnlyTotals(context)) selection.DivisionCode ??= context.catalog.region.code;
  return readByDivision(context, (reading) => readDistrictFigures(reading, selection));
}

async function readSummary(context: RequestContext): Promise<Figures | undefined> {
  const figures = sumFigures(await readSelectedFigures(context));
  if (Object.values(figures).some(Boolean)) return figures;
  context.reply.status(204);
  return undefined;
}

/**
 * Returns the figures of each division directly below the selected one, or below the caller's. Rows in none of them
 * come last, under the selected division's own code, so that the parts add up to the whole. A district has only that
 * last row.
 */
async function readFiguresByDivision(context: RequestContext): Promise<DivisionFigures[]> {
  const rows = await readSelectedFigures(context);
  const top = parseSelection(context).DivisionCode ?? context.catalog.region.code ?? '';
  const divisions = await readByDivision(context, (reading) =>
    findRows(reading, 'division', {
      fields: ['divisionCode', 'divisionName'],
      sort: { field: 'divisionCode' },
      retired: 'too',
    }),
  );
  const below = divisions.filter(({ divisionCode }) => divisionCode.startsWith(prefixOf(top)));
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
  const divisionName = context.t(msg('{name}本级', { name: own.divisionName }));
  return [...figures, { ...own, divisionName, ...rest }];
}

const reportRoute = (path: string, permits: Route['permits'], handle: Route['handle']): Route => ({
  method: 'GET',
  path,
  access: 'signedIn',
  permits,
  handle: (context) => handle(forReport(context)),
});

export default {
  name: 'cockpit',
  requires: ['maps'],
  routes: [
    reportRoute(COCKPIT_USER, mayReadTotals, (context): CockpitUser => ({
      divisionCode: context.catalog.region.code ?? '',
      seesRows: !seesOnlyTotals(context),
    })),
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
} satisfies Plugin;

// For the plugins that require this one.
export { totalsOnlyKinds } from './access.ts';
