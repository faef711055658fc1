/** Builds a page's query from the request's parameters. Lists, exports and background jobs all start here. */
import { without } from 'lodash-es';
import { allOf } from '../../schema/conditions.ts';
import { NEVER, type Page, type AggregateMeasure, type List } from '../../schema/model.ts';
import { LIST_PARAMS, ONLY_ROW, REPORT_PARAMS, WAITING } from '../../schema/protocol.ts';
import { waitingCondition } from '../../schema/view/page-view.ts';
import { listQuery, assertRangesInOrder, paramsOf } from '../query/list-query.ts';
import { type Query, withIds } from '../query/query.ts';
import { drilledMeasure, drillQuery } from './drill-query.ts';
import { type ReportQuery, reportQuery } from './report-query.ts';
import type { ParamsContext, RequestContext } from '../request-context.ts';
import { withoutHiddenFields } from '../../schema/access.ts';

type PageQuery =
  | { kind: 'list'; query: Query }
  | { kind: 'drill'; query: Query; tally: AggregateMeasure }
  | { kind: 'report'; query: ReportQuery };

/** The list parameters for a page whose rows have no id, such as a report. */
export const PARAMS_WITHOUT_ROW_ID = without(LIST_PARAMS, 'RevealRow', 'FileRow', 'FileColumn');

/** Rejects any parameter that is neither the page's nor in `others`. */
export function pageQuery(context: ParamsContext, page: Page, others: string[] = []): PageQuery {
  const { params } = context;
  const { report } = page;
  if (report) {
    const list = openList(context, page.list, [...PARAMS_WITHOUT_ROW_ID, ...REPORT_PARAMS, ...others]);
    const tally = drilledMeasure(report, list, params);
    return tally
      ? { kind: 'drill', query: drillQuery(context, page, tally, params), tally }
      : { kind: 'report', query: reportQuery(report, list, params, context) };
  }
  const hasWaiting = page.waiting.length > 0;
  const known = [...LIST_PARAMS, FILE_INDEX, ONLY_ROW, ...(hasWaiting ? [WAITING] : []), ...others];
  const query = listQuery(openList(context, page.list, known), params, context);
  const onlyRow = params.id(ONLY_ROW);
  if (onlyRow) query.where = withIds(query.entity, [onlyRow], query.where);
  if (hasWaiting && params.one(WAITING)) {
    const waiting = waitingCondition(page, context) ?? NEVER;
    query.where = allOf(query.where, params.flag(WAITING) ? waiting : { kind: 'not', of: waiting });
  }
  return { kind: 'list', query };
}

/** Selects one of a field's files, counting from 1. */
export const FILE_INDEX = 'FileIndex';

/**
 * Narrows the list to what the caller may see. Rejects reversed ranges, and parameters that are neither the list's nor
 * in `others`.
 */
export function openList(
  { caller, params }: Pick<RequestContext, 'caller' | 'params'>,
  list: List,
  others: string[] = [],
): List {
  const narrowed = withoutHiddenFields(list, caller);
  params.rejectUnknown([...paramsOf(list.address, narrowed.filters), ...others]);
  assertRangesInOrder(narrowed.filters, params);
  return narrowed;
}
