/** Under each figure the cockpit shows the label of the newest row that it counts. */
import { sql } from 'kysely';
import type { Values } from '../../../engine/schema/json.ts';
import { rowsOf } from '../../../engine/server/database/database.ts';
import type { Context } from '../../../engine/server/platform.ts';
import { countRows } from '../../../engine/server/query/read.ts';
import { selectSql } from '../../../engine/server/query/query.ts';
import { drillQuery } from '../../../engine/server/report/report-query.ts';
import type { FigureName, Samples, Selection } from '../protocol.ts';
import { definitionOf, paramsFor } from './figures.ts';

const SAMPLED: Record<keyof Samples, FigureName> = {
  registeredBarcode: 'registerdCylinderCount',
  normalBarcode: 'normalCylinderCount',
  scrappedBarcode: 'scrappedCylinderCount',
  fillingBarcode: 'fillingCount',
  inspectionBarcode: 'inspectionCount',
  fillingStationName: 'fillingStationCount',
  inspectionStationName: 'inspectionStationCount',
};

async function newestBehind(
  context: Context,
  name: FigureName,
  selection: Selection,
): Promise<string | undefined> {
  const { page, tally } = definitionOf(context, name);
  const { entity, where } = drillQuery(context, page, tally, paramsFor(page, selection, context.now));
  const query = {
    entity,
    where,
    select: { label: entity.label },
    sort: { field: entity.id, order: 'desc' as const },
  };
  // Count first: that reads a roll-up, whereas looking for the newest row would scan the whole table if none matches.
  if ((await countRows(context, query)) === 0) return undefined;
  const [row] = await rowsOf<Values>(context.db, sql`${selectSql(query, context)} limit 1`);
  return row && String(row.label);
}

export async function samplesOf(context: Context, selection: Selection): Promise<Samples> {
  const samples: Samples = {};
  for (const [sample, figure] of Object.entries(SAMPLED))
    samples[sample as keyof Samples] = await newestBehind(context, figure, selection);
  return samples;
}
