/** Helpers that the readers of pages and of details share. */
import { narrow } from '../../schema/access.ts';
import { PUBLIC } from '../../schema/caller.ts';
import { isFile } from '../../schema/field-types/index.ts';
import type { Field, List } from '../../schema/model.ts';
import { phrase } from '../../schema/phrase.ts';
import { MAX_PAGE_SIZE, PUBLIC_ROWS } from '../../schema/protocol.ts';
import { expectRangesInOrder, paramsOf } from '../query/list-query.ts';
import { type Query, withIds } from '../query/query.ts';
import { type Paging, readPage, readRows } from '../query/read.ts';
import { noSuchRow, Refusal } from '../refusal.ts';
import type { Call } from './call.ts';

/** Selects one of a field's files, counting from 1. */
export const FILE_INDEX = 'FileIndex';

/** A file is read through the list that shows it, so that list's permission and scope apply. */
export async function sendFile(call: Call, query: Query, id: number): Promise<Buffer> {
  const names = Object.keys(query.select).filter((name) => isFile(query.select[name] as Field));
  const column = call.params.choice('FileColumn', names) ?? names[0] ?? '';
  const [row] = await readRows(call, { ...query, where: withIds(query.entity, [id], query.where) });
  const key = [row?.[column]].flat()[(call.params.count(FILE_INDEX) ?? 1) - 1];
  if (typeof key !== 'string') throw noSuchRow();
  const { content, mediaType } = await call.platform.files.get(key);
  call.reply.type(mediaType).header('content-disposition', 'attachment');
  return content;
}

export function pagingOf({ params, caller }: Call, defaultSize: number): Paging {
  const index = params.count('PageIndex') ?? 1;
  const size = params.count('CountPerPage', MAX_PAGE_SIZE) ?? defaultSize;
  if (caller.kind === PUBLIC && (index - 1) * size >= PUBLIC_ROWS)
    throw new Refusal(
      'tooManyRows',
      phrase('未登录时只能查看前 {limit} 条结果，请增加查询条件', { limit: PUBLIC_ROWS }),
    );
  return { index, size };
}

export function answerRows(call: Call, query: Query, defaultSize: number): Promise<unknown> {
  const { params } = call;
  const fileRow = params.count('FileRow');
  if (fileRow) return sendFile(call, query, fileRow);
  return readPage(call, query, pagingOf(call, defaultSize));
}

/**
 * Narrows the list to what the caller may see. Rejects reversed ranges, and parameters that are neither the list's nor
 * in `others`.
 */
export function openList(
  { caller, params }: Pick<Call, 'caller' | 'params'>,
  list: List,
  others: string[] = [],
): List {
  const narrowed = narrow(list, caller);
  params.refuseOthersThan([...paramsOf(list.address, narrowed.filters), ...others]);
  expectRangesInOrder(narrowed.filters, params);
  return narrowed;
}
