import { isEqual, omit, unionWith } from 'lodash-es';
import { canSee, withoutHiddenFields } from '../access.ts';
import type { Page, Report, AggregateMeasure } from '../model.ts';
import { drillListOf, isCount, isAggregateMeasure } from '../report.ts';
import { columnView, type ViewContext } from './value-view.ts';
import type { ColumnView, ReportView } from './views.ts';

/** The columns of a measure's drill-down. The actions and the reveal of the page that they come from do not apply. */
export function drillColumns(
  page: Page,
  tally: AggregateMeasure,
  { catalog, caller, t }: ViewContext,
): ColumnView[] {
  return drillListOf(catalog, page, tally)
    .columns.filter(({ field }) => canSee(field, caller))
    .map((column) => omit(columnView(column, t), 'toggle'));
}

export function reportView(page: Page, report: Report, context: ViewContext): ReportView {
  const view: ReportView = { measures: {}, drills: [], chart: report.chart };
  for (const { name, field } of withoutHiddenFields(page.list, context.caller).columns) {
    const measure = report.measures.get(field.name);
    if (!measure) continue;
    const columns =
      isAggregateMeasure(measure) && isCount(measure) ? drillColumns(page, measure, context) : undefined;
    if (columns) view.drills = unionWith(view.drills, [columns], isEqual);
    view.measures[name] = {
      kind: measure.kind,
      drill: columns && view.drills.findIndex((each) => isEqual(each, columns)),
      isBeside: (isAggregateMeasure(measure) && measure.side !== report.sides[0]) || undefined,
    };
  }
  return view;
}
