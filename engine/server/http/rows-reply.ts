/** Helpers that the readers of pages and of details share. */
import { PUBLIC } from '../../schema/caller.ts';
import { isFile } from '../../schema/field-types/index.ts';
import type { Field, List, Page, Sort } from '../../schema/model.ts';
import { msg } from '../../schema/messages.ts';
import { MAX_PAGE_SIZE, MAX_PUBLIC_ROWS } from '../../schema/protocol.ts';
import { logPersonalFilters } from '../query/personal-search.ts';
import { type Query, withIds } from '../query/query.ts';
import { type Paging, readPage, readRows } from '../query/read.ts';
import { rowNotFound, RequestError } from '../errors.ts';
import { assertGranted, type RequestContext } from '../request-context.ts';
import { FILE_INDEX, openList } from '../report/page-query.ts';
import { listQuery, sortOf } from '../query/list-query.ts';

/** A file is read through the list that shows it, so that list's permission and scope apply. */
export async function sendFile(context: RequestContext, query: Query, id: number): Promise<Buffer> {
  const names = Object.keys(query.select).filter((name) => isFile(query.select[name] as Field));
  const column = context.params.choice('FileColumn', names) ?? names[0] ?? '';
  const [row] = await readRows(context, { ...query, where: withIds(query.entity, [id], query.where) });
  const key = [row?.[column]].flat()[(context.params.count(FILE_INDEX) ?? 1) - 1];
  if (typeof key !== 'string') throw rowNotFound();
  const { content, mediaType } = await context.runtime.files.get(key);
  context.reply.type(mediaType).header('content-disposition', 'attachment');
  return content;
}

/** Parses PageIndex and CountPerPage. The public may not page beyond the first rows. */
export function pagingOf({ params, caller }: RequestContext, defaultSize: number): Paging {
  const index = params.count('PageIndex') ?? 1;
  const size = params.count('CountPerPage', MAX_PAGE_SIZE) ?? defaultSize;
  if (caller.kind === PUBLIC && (index - 1) * size >= MAX_PUBLIC_ROWS)
    throw new RequestError(
      'tooManyRows',
      msg('未登录时只能查看前 {limit} 条结果，请增加查询条件', { limit: MAX_PUBLIC_ROWS }),
    );
  return { index, size };
}

export function replyWithRows(context: RequestContext, query: Query, defaultSize: number): Promise<unknown> {
  const { params } = context;
  const fileRow = params.count('FileRow');
  if (fileRow) return sendFile(context, query, fileRow);
  return readPage(context, query, pagingOf(context, defaultSize));
}

/** For a route that computes a page's rows itself: checks the page's grant and parameters, and parses its order and paging. */
export function parseListRequest(context: RequestContext, page: Page): { sort: Sort; paging: Paging } {
  assertGranted(context, page);
  const list = openList(context, page.list, ['PageIndex', 'CountPerPage', 'SortField', 'SortOrder']);
  return { sort: sortOf(list, context.params), paging: pagingOf(context, page.pageSize) };
}

/** Answers with one page of a list that a route has derived from a declared one. The route checks the grant. */
export async function replyWithList(context: RequestContext, list: List, pageSize: number): Promise<unknown> {
  const opened = openList(context, list, ['PageIndex', 'CountPerPage']);
  await logPersonalFilters(context, opened, list.entity.title);
  return replyWithRows(context, listQuery(opened, context.params, context), pageSize);
}
