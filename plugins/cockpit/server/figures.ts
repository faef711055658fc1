/** The cockpit counts nothing itself. Each figure is a column of the report that its card opens. */
import { mapValues, sumBy } from 'lodash-es';
import { dayOf } from '../../../engine/schema/calendar.ts';
import { named } from '../../../engine/schema/fields.ts';
import type { Values } from '../../../engine/schema/json.ts';
import type { Page, Report, Tally } from '../../../engine/schema/model.ts';
import type { ListReply } from '../../../engine/schema/view/views.ts';
import type { Context } from '../../../engine/server/platform.ts';
import { Params } from '../../../engine/server/query/params.ts';
import { countIn } from '../../../engine/server/report/named-count.ts';
import { readReport } from '../../../engine/server/report/read-report.ts';
import { reportQuery } from '../../../engine/server/report/report-query.ts';
import {
  ENTERPRISES,
  type FigureName,
  FIGURES,
  type Figures,
  type Selection,
  USAGE,
  yearUpTo,
} from '../protocol.ts';

const EVERY_ROW = { index: 1, size: 100_000 };

/**
 * Translates the cockpit's selection into a report's parameters. The period does not affect the counts of cylinders.
 */
export function paramsFor(
  { id, list }: Page,
  { CylinderCategory, DivisionCode }: Selection,
  now: Date,
): Params {
  const [DateStart, DateEnd] = yearUpTo(dayOf(now));
  const params = new Params(
    id === USAGE
      ? { DivisionCode, Category: CylinderCategory, DateStart, DateEnd }
      : { DivisionCode, StationType: CylinderCategory },
  );
  // If a patch has removed one of these filters, fail: ignoring it would return the figure of a different selection.
  params.refuseOthersThan(list.filters.flatMap((filter) => filter.params));
  return params;
}

export function definitionOf(
  { catalog }: Context,
  name: FigureName,
): { page: Page; report: Report; tally: Tally } {
  const page = named(catalog.pages, FIGURES[name].report);
  return { page, ...countIn(page, FIGURES[name].measure) };
}

async function rowsOfReport(context: Context, id: string, selection: Selection): Promise<Values[]> {
  const names = (Object.keys(FIGURES) as FigureName[]).filter((name) => FIGURES[name].report === id);
  const { page, report } = definitionOf(context, names[0] as FigureName);
  const select = {
    divisionCode: named(page.list.entity.fields, 'divisionCode'),
    ...Object.fromEntries(names.map((name) => [name, definitionOf(context, name).tally.field])),
  };
  const query = { ...reportQuery(report, page.list, paramsFor(page, selection, context.now)), select };
  return ((await readReport(context, query, EVERY_ROW)) as ListReply).list;
}

/** Reads the rows of both reports. Each row has a `divisionCode` and the figures of its report. */
export async function districtRows(context: Context, selection: Selection): Promise<Values[]> {
  return (await Promise.all([USAGE, ENTERPRISES].map((id) => rowsOfReport(context, id, selection)))).flat();
}

export function totalOf(rows: Values[]): Figures {
  return mapValues(FIGURES, (_, name) => sumBy(rows, (row) => Number(row[name] ?? 0)));
}
