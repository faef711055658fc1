import { compact, map, uniqBy } from 'lodash-es';
import { canSee, withoutHiddenFields } from '../../schema/access.ts';
import { publicCaller } from '../../schema/caller.ts';
import type { Field, Page, Report } from '../../schema/model.ts';
import type { Properties, Schema } from '../../schema/openapi.ts';
import { headingFor, isCount } from '../../schema/report.ts';
import { grantedActions } from '../../schema/view/page-view.ts';
import type { ViewContext } from '../../schema/view/value-view.ts';
import {
  filterProperties,
  listOf,
  memberOf,
  objectOf,
  oneOf,
  propertiesOf,
  rowSchema,
  TEXT,
} from './json-schemas.ts';

/** The JSON Schemas of a page's filters and rows, for one caller. */
export interface PageSchemas {
  filters: Properties;
  row: Schema;
  summary?: Schema;
  /** The values that run across a pivot's columns. */
  pivot?: Schema;
}

function reportSchemas(
  page: Page,
  { measures, pivot }: Report,
  { caller, t }: ViewContext,
): Omit<PageSchemas, 'filters'> {
  const { columns } = withoutHiddenFields(page.list, caller);
  const measureOf = (field: Field): ReturnType<typeof measures.get> =>
    field.origin.kind === 'measure' ? measures.get(field.name) : undefined;
  const isCounted = (field: Field): boolean => isCount(measureOf(field) ?? { kind: 'sum' });
  const measured = columns.filter(({ field }) => measureOf(field));
  const figures = propertiesOf(measured, t, isCounted);
  const cells: Properties = pivot
    ? { cells: { title: t('各列的数字，顺序同 pivot'), ...listOf(objectOf(figures)) } }
    : {};
  const heading = pivot && { ...memberOf(headingFor(pivot, caller)), name: 'value' };
  return {
    row: objectOf({
      key: { ...TEXT, title: t('用作 DrillRow') },
      ...propertiesOf(columns, t, isCounted),
      ...cells,
    }),
    summary: objectOf({ ...figures, ...cells }),
    pivot:
      heading &&
      listOf(
        objectOf({
          key: { ...TEXT, title: t('用作 DrillPivot') },
          ...propertiesOf([heading], t, () => false),
        }),
      ),
  };
}

function listRow(page: Page, context: ViewContext): Schema {
  const { caller, t } = context;
  const list = withoutHiddenFields(page.list, caller);
  if (!page.hasSource) return rowSchema(list, context);
  const hiddenFields = compact([
    page.isTree && list.entity.parent,
    page.rowColor && canSee(page.rowColor, caller) && page.rowColor,
  ]);
  const columns = uniqBy([...list.columns, ...hiddenFields.map(memberOf)], 'name');
  const offers = map(
    grantedActions(page, page.rowActions, context).filter(({ shownWhen }) => shownWhen),
    'name',
  );
  const rowActions = { title: t('此行可用的操作'), ...listOf(oneOf(offers)) };
  return rowSchema({ ...list, columns }, context, offers.length > 0 ? { rowActions } : {});
}

/** A public page treats every caller as the public. */
export function contextForPage({ publicRoute }: Page, context: ViewContext): ViewContext {
  return publicRoute ? { ...context, caller: publicCaller } : context;
}

export function pageSchemas(page: Page, context: ViewContext): PageSchemas {
  return {
    filters: filterProperties(withoutHiddenFields(page.list, context.caller).filters, context.t),
    ...(page.report ? reportSchemas(page, page.report, context) : { row: listRow(page, context) }),
  };
}
