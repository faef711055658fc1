import { isEqual, omit, unionWith } from 'lodash-es';
import { canSee, withoutHiddenFields } from '../access.ts';
import type { AggregateMeasure, Entity, Page, Pivot, Report } from '../model.ts';
import { drillListOf, drillTargetOf, headingFor, isCount, isAggregateMeasure } from '../report.ts';
import { columnView, kindView, type ViewContext } from './value-view.ts';
import type { ActionView, ColumnView, ReportView } from './views.ts';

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

/** The action that opens a row's detail on one of the caller's pages. `preferred` is the id of the page to try first. */
type FindDetail = (entity: Entity, preferred: string | undefined) => ActionView | undefined;

function pivotView(pivot: Pivot, { caller, t }: ViewContext): ReportView['pivot'] {
  return {
    name: pivot.group.name,
    kind: kindView(headingFor(pivot, caller), t),
    totalTitle: t('合计'),
    blankTitle: t('未填写'),
  };
}

export function reportView(
  page: Page,
  report: Report,
  context: ViewContext,
  findDetail: FindDetail,
): ReportView {
  const { chart, pivot } = report;
  const view: ReportView = {
    measures: {},
    drills: [],
    details: {},
    chart,
    pivot: pivot && pivotView(pivot, context),
  };
  for (const { name, field } of withoutHiddenFields(page.list, context.caller).columns) {
    const measure = report.measures.get(field.name);
    if (!measure) continue;
    const target = pivot || isCount(measure) ? drillTargetOf(report, measure) : undefined;
    const columns = target && drillColumns(page, target, context);
    if (columns) {
      const { entity } = target.side;
      view.drills = unionWith(view.drills, [columns], isEqual);
      if (!Object.hasOwn(view.details, entity.name))
        view.details[entity.name] = findDetail(entity, target.drill);
    }
    view.measures[name] = {
      kind: measure.kind,
      drill: columns && view.drills.findIndex((each) => isEqual(each, columns)),
      entity: target?.side.entity.name,
      isBeside: (isAggregateMeasure(measure) && measure.side !== report.sides[0]) || undefined,
    };
  }
  return view;
}
