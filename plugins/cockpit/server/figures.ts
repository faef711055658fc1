/** The cockpit counts nothing itself. Each figure is a column of the report that its card opens. */
import { mapValues, sumBy } from 'lodash-es';
import {
  type AggregateMeasure,
  type Context,
  dayOf,
  findCountMeasure,
  getOrThrow,
  type ListReply,
  type Page,
  readReport,
  type Report,
  reportQuery,
  RequestParams,
  type Values,
} from 'qiping/plugin';
import {
  ENTERPRISES,
  type FigureName,
  FIGURES,
  type Figures,
  type Selection,
  USAGE,
  yearToDate,
} from '../protocol.ts';

const ALL_ROWS = { index: 1, size: 100_000 };

/**
 * Translates the cockpit's selection into a report's parameters. The period does not affect the counts of cylinders.
 */
export function buildReportParams(
  { id, list }: Page,
  { CylinderCategory, DivisionCode }: Selection,
  now: Date,
): RequestParams {
  const [DateStart, DateEnd] = yearToDate(dayOf(now));
  const params = new RequestParams(
    id === USAGE
      ? { DivisionCode, Category: CylinderCategory, DateStart, DateEnd }
      : { DivisionCode, StationType: CylinderCategory },
  );
  // If a patch has removed one of these filters, fail: ignoring it would return the figure of a different selection.
  params.rejectUnknown(list.filters.flatMap((filter) => filter.params));
  return params;
}

export function getFigureDefinition(
  { catalog }: Context,
  name: FigureName,
): { page: Page; report: Report; tally: AggregateMeasure } {
  const page = getOrThrow(catalog.pages, FIGURES[name].report);
  return { page, ...findCountMeasure(page, FIGURES[name].measure) };
}

async function readReportFigures(context: Context, id: string, selection: Selection): Promise<Values[]> {
  const names = (Object.keys(FIGURES) as FigureName[]).filter((name) => FIGURES[name].report === id);
  const { page, report } = getFigureDefinition(context, names[0] as FigureName);
  const select = {
    divisionCode: getOrThrow(page.list.entity.fields, 'divisionCode'),
    ...Object.fromEntries(names.map((name) => [name, getFigureDefinition(context, name).tally.field])),
  };
  const query = {
    ...reportQuery(report, page.list, buildReportParams(page, selection, context.now)),
    select,
  };
  return ((await readReport(context, query, ALL_ROWS)) as ListReply).list;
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
