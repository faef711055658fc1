import { isEqual, omit, unionWith } from 'lodash-es';
import { canSee, narrow } from '../access.ts';
import type { Page, Report, Tally } from '../model.ts';
import { drillListOf, isCount, isTally } from '../report.ts';
import { columnView, type Viewer } from './value-view.ts';
import type { ColumnView, ReportView } from './views.ts';

/** The columns of a measure's drill-down. The actions and the reveal of the page that they come from do not apply. */
export function drillColumns(page: Page, tally: Tally, { catalog, caller, t }: Viewer): ColumnView[] {
  return drillListOf(catalog, page, tally)
    .columns.filter(({ field }) => canSee(field, caller))
    .map((column) => omit(columnView(column, t), 'toggle'));
}

export function reportView(page: Page, report: Report, viewer: Viewer): ReportView {
  const view: ReportView = { measures: {}, drills: [], chart: report.chart };
  for (const { name, field } of narrow(page.list, viewer.caller).columns) {
    const measure = report.measures.get(field.name);
    if (!measure) continue;
    const columns = isTally(measure) && isCount(measure) ? drillColumns(page, measure, viewer) : undefined;
    if (columns) view.drills = unionWith(view.drills, [columns], isEqual);
    view.measures[name] = {
      kind: measure.kind,
      drill: columns && view.drills.findIndex((each) => isEqual(each, columns)),
      isBeside: (isTally(measure) && measure.side !== report.sides[0]) || undefined,
    };
  }
  return view;
}
