/** Under each figure the cockpit shows the label of the newest row that it counts. */
import { sql } from 'kysely';
import { type Context, countRows, drillQuery, queryRows, selectSql, type Values } from 'qiping/plugin';
import type { FigureName, Samples, Selection } from '../protocol.ts';
import { getFigureDefinition, buildReportParams } from './figures.ts';

const FIGURE_BY_SAMPLE: Record<keyof Samples, FigureName> = {
  registeredBarcode: 'registerdCylinderCount',
  normalBarcode: 'normalCylinderCount',
  scrappedBarcode: 'scrappedCylinderCount',
  fillingBarcode: 'fillingCount',
  inspectionBarcode: 'inspectionCount',
  fillingStationName: 'fillingStationCount',
  inspectionStationName: 'inspectionStationCount',
};

async function readNewestLabel(
  context: Context,
  name: FigureName,
  selection: Selection,
): Promise<string | undefined> {
  const { page, tally } = getFigureDefinition(context, name);
  const { entity, where } = drillQuery(context, page, tally, buildReportParams(page, selection, context.now));
  const query = {
    entity,
    where,
    select: { label: entity.label },
    sort: { field: entity.id, order: 'desc' as const },
  };
  // Count first: that reads a roll-up, whereas looking for the newest row would scan the whole table if none matches.
  if ((await countRows(context, query)) === 0) return undefined;
  const [row] = await queryRows<Values>(context.db, sql`${selectSql(query, context)} limit 1`);
  return row && String(row.label);
}

export async function readSamples(context: Context, selection: Selection): Promise<Samples> {
  const samples: Samples = {};
  for (const [sample, figure] of Object.entries(FIGURE_BY_SAMPLE))
    samples[sample as keyof Samples] = await readNewestLabel(context, figure, selection);
  return samples;
}
