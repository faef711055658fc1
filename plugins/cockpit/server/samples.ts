/** Under each figure the cockpit shows the label of the newest row that it counts. */
import { type Context, readNewestCounted } from 'qiping/plugin';
import { type FigureName, FIGURES, type Samples, type Selection } from '../protocol.ts';
import { buildReportFilters } from './figures.ts';

const FIGURE_BY_SAMPLE: Record<keyof Samples, FigureName> = {
  registeredBarcode: 'registerdCylinderCount',
  normalBarcode: 'normalCylinderCount',
  scrappedBarcode: 'scrappedCylinderCount',
  fillingBarcode: 'fillingCount',
  inspectionBarcode: 'inspectionCount',
  fillingStationName: 'fillingStationCount',
  inspectionStationName: 'inspectionStationCount',
};

function readNewestLabel(
  context: Context,
  name: FigureName,
  selection: Selection,
): Promise<string | undefined> {
  const { report, measure } = FIGURES[name];
  const filters = buildReportFilters(report, selection, context.now);
  return readNewestCounted(context, report, { count: measure, filters });
}

export async function readSamples(context: Context, selection: Selection): Promise<Samples> {
  const samples: Samples = {};
  for (const [sample, figure] of Object.entries(FIGURE_BY_SAMPLE))
    samples[sample as keyof Samples] = await readNewestLabel(context, figure, selection);
  return samples;
}
