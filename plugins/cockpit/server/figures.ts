/** The cockpit counts nothing itself. Each figure is a column of the report that its card opens. */
import { mapValues, pickBy, sumBy } from 'lodash-es';
import { type Context, dayOf, type Params, readReportCounts, type Values } from 'qiping/plugin';
import { ENTERPRISES, FIGURES, type Figures, type Selection, USAGE, yearToDate } from '../protocol.ts';

/**
 * Translates the cockpit's selection into a report's parameters. The period does not affect the counts of cylinders.
 */
export function buildReportFilters(
  id: string,
  { CylinderCategory, DivisionCode }: Selection,
  now: Date,
): Params {
  const [DateStart, DateEnd] = yearToDate(dayOf(now));
  return id === USAGE
    ? { DivisionCode, Category: CylinderCategory, DateStart, DateEnd }
    : { DivisionCode, StationType: CylinderCategory };
}

async function readReportFigures(context: Context, id: string, selection: Selection): Promise<Values[]> {
  const measures = mapValues(pickBy(FIGURES, { report: id }), 'measure') as Record<string, string>;
  const rows = await readReportCounts(context, id, {
    counts: Object.values(measures),
    groups: ['divisionCode'],
    filters: buildReportFilters(id, selection, context.now),
  });
  return rows.map((row) => ({ divisionCode: row.divisionCode, ...mapValues(measures, (name) => row[name]) }));
}

/** Reads the rows of both reports. Each row has a `divisionCode` and the figures of its report. */
export async function readDistrictFigures(context: Context, selection: Selection): Promise<Values[]> {
  return (
    await Promise.all([USAGE, ENTERPRISES].map((id) => readReportFigures(context, id, selection)))
  ).flat();
}

export function sumFigures(rows: Values[]): Figures {
  return mapValues(FIGURES, (_, name) => sumBy(rows, (row) => Number(row[name] ?? 0)));
}
