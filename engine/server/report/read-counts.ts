/** Reads a report's counts for code that shows them in its own way. The caller's scope applies, but no page grant. */
import { getOrThrow } from '../../schema/fields.ts';
import type { Row } from '../../schema/json.ts';
import { msg } from '../../schema/messages.ts';
import type { AggregateMeasure, Page, Report } from '../../schema/model.ts';
import type { ListReply } from '../../schema/view/views.ts';
import { RequestError } from '../errors.ts';
import { Params } from '../params.ts';
import type { PageParams } from '../plugin-route.ts';
import { countRows, readRows } from '../query/read.ts';
import type { Context } from '../runtime.ts';
import { readReport } from './read-report.ts';
import { drillQuery } from './drill-query.ts';
import { reportQuery } from './report-query.ts';

const ALL_ROWS = { index: 1, size: 1e9 };

function getReport({ catalog }: Context, id: string): Page {
  const page = catalog.pages.get(id);
  if (page?.report) return page;
  throw new RequestError('conflict', msg('没有报表 {id}，请联系管理员', { id }));
}

/** A count need not be shown by any column. If a patch has removed it, this throws, since a zero would mislead. */
function getCount({ id, report }: Page, name: string): AggregateMeasure {
  const measure = report?.measures.get(name);
  if (measure?.kind === 'count') return measure;
  throw new RequestError('conflict', msg('报表 {id} 没有计数项 {name}，请联系管理员', { id, name }));
}

/** A filter that a patch has removed is an error too: ignoring it would give the counts of another selection. */
function parseFilters({ list }: Page, filters: PageParams): Params {
  const params = new Params(filters);
  params.rejectUnknown(list.filters.flatMap((filter) => filter.params));
  return params;
}

/** All rows of a report, each with its `key`, the named counts, and the named `groups`. */
export async function readReportCounts(
  context: Context,
  pageId: string,
  { counts, groups = [], filters = {} }: { counts: string[]; groups?: string[]; filters?: PageParams },
): Promise<Row[]> {
  const page = getReport(context, pageId);
  const select = Object.fromEntries([
    ...groups.map((name) => [name, getOrThrow(page.list.entity.fields, name)] as const),
    ...counts.map((name) => [name, getCount(page, name).field] as const),
  ]);
  // A patch may have changed how the report is laid out, which is no concern of the code that reads it.
  const report = { ...(page.report as Report), pivot: undefined };
  const query = reportQuery(report, page.list, parseFilters(page, filters), context);
  return ((await readReport(context, { ...query, select }, ALL_ROWS)) as ListReply).list;
}

/** The label of the newest row behind one of a report's counts, or undefined if the count is 0. */
export async function readNewestCounted(
  context: Context,
  pageId: string,
  { count, filters = {} }: { count: string; filters?: PageParams },
): Promise<string | undefined> {
  const page = getReport(context, pageId);
  const { entity, where } = drillQuery(context, page, getCount(page, count), parseFilters(page, filters));
  const query = { entity, where, select: { label: entity.label } };
  // Counting reads a roll-up, whereas looking for the newest row would scan the whole table if none matches.
  if ((await countRows(context, query)) === 0) return undefined;
  const [row] = await readRows(
    context,
    { ...query, sort: { field: entity.id, order: 'desc' } },
    { limit: 1 },
  );
  return row && String(row.label);
}
