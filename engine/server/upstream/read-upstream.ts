/** Reads a page of the back end's rows. As on any page, only the declared columns are returned, typed and masked. */
import { attempt, isError, map, some, uniq } from 'lodash-es';
import { formatInstant } from '../../schema/calendar.ts';
import { findOption } from '../../schema/field-types/choice.ts';
import { isDate, typeOf } from '../../schema/field-types/index.ts';
import { isEmpty, type Json, type JsonObject, type Row, type Scalar } from '../../schema/json.ts';
import type { Field, List, Page } from '../../schema/model.ts';
import { msg } from '../../schema/messages.ts';
import type { ListReply } from '../../schema/view/views.ts';
import type { RequestContext } from '../request-context.ts';
import { selectOf } from '../query/list-query.ts';
import { type Paging, formatRows } from '../query/read.ts';
import { buildUpstreamQuery, upstreamOptionsOf } from './upstream-query.ts';
import { caseInsensitiveReader, type UpstreamList, parseUpstreamList, upstreamError } from './reply.ts';
import { fetchUpstream } from './upstream.ts';

const MAX_REPLY_MEGABYTES = 10;

/**
 * Java sends a time as milliseconds or with an offset such as +0800. .NET sends a day as its midnight, and a missing
 * date as the year 1.
 */
function parseDate(value: Scalar, { type }: Field): Scalar | null {
  const text =
    typeof value === 'number'
      ? formatInstant(new Date(value))
      : String(value).replace(/(T.*[+-]\d\d)(\d\d)$/, '$1:$2');
  if (text.startsWith('0001-')) return null;
  const timed = text.length > 10 ? text : `${text.length > 7 ? text : `${text}-01`} 00:00`;
  const instant = String(typeOf({ type: 'instant' }).parse(timed, { type }));
  return type === 'instant' ? instant : instant.slice(0, type === 'day' ? 10 : 7);
}

function parse(value: Json | undefined, field: Field): Scalar | null {
  if (isEmpty(value)) return null;
  if (typeof value === 'object') throw new TypeError('A column holds one value');
  if (isDate(field)) return parseDate(value, field);
  if (field.type === 'code' && typeof value === 'number' && !Number.isSafeInteger(value))
    throw new TypeError('The code has lost digits');
  // As with a stored value, one that is not in the dictionary is shown as it is.
  if (field.type === 'enum') return findOption(value, field)?.value ?? value;
  return typeOf(field).parse(value, { type: field.type, options: field.options });
}

/** The message leaves the value out, since it may be a personal one. */
function parseRow(given: JsonObject, select: Record<string, Field>, id: number): Row {
  const valueOf = caseInsensitiveReader(given);
  const fields = Object.entries(select).filter(
    ([key, { origin }]) => key !== 'id' && origin.kind === 'column',
  );
  if (fields.length > 0 && fields.every(([, { name }]) => valueOf(name) === undefined))
    throw upstreamError(msg('记录中没有页面声明的任何一列'));
  const values = fields.map(([key, field]) => {
    const value = attempt(() => parse(valueOf(field.name), field));
    if (!isError(value)) return [key, value] as const;
    throw upstreamError(msg('有记录的 {name} 不是 {type} 类型', { name: field.name, type: field.type }));
  });
  return { id, ...Object.fromEntries(values) };
}

/**
 * The browser needs a distinct integer id for each row. If the back end has none, the row's position is used, unless
 * the page shows or links the id.
 */
function idsOf({ list, rowActions }: Page, rows: JsonObject[], offset: number): number[] {
  const ids = rows.map((row) =>
    attempt(() => typeOf({ type: 'id' }).parse(caseInsensitiveReader(row)('id') as Scalar, { type: 'id' })),
  );
  const areUsable = !ids.some(isError) && uniq(ids).length === ids.length;
  if (areUsable) return map(ids, Number);
  const isLinked = rowActions.some((action) => action.kind === 'link' && action.address.includes('{id}'));
  if (isLinked || some(list.columns, { field: { name: 'id' } }))
    throw upstreamError(msg('页面用到了 id，但记录的 id 不是互不相同的整数'));
  return rows.map((_, index) => offset + index + 1);
}

/** Some back ends ignore paging, and answer with all rows. */
function slicePage({ total, rows }: UpstreamList, offset: number, size: number): JsonObject[] {
  if (rows.length === total) return rows.slice(offset, offset + size);
  if (rows.length <= Math.min(size, total)) return rows;
  throw upstreamError(msg('记录的条数与总数、每页条数不符'));
}

/** `list` has been narrowed to what the caller may see. */
export async function readUpstream(
  context: RequestContext,
  page: Page,
  list: List,
  { index, size }: Paging,
): Promise<ListReply> {
  const select = selectOf(list.columns, list.filters, context.params);
  const query = { ...buildUpstreamQuery(context, list), PageIndex: index, CountPerPage: size };
  const reply = parseUpstreamList(
    await fetchUpstream(context, page, query, MAX_REPLY_MEGABYTES),
    upstreamOptionsOf(context.catalog, list),
  );
  const offset = (index - 1) * size;
  const given = slicePage(reply, offset, size);
  const ids = idsOf(page, given, offset);
  const rows = given.map((row, position) => parseRow(row, select, ids[position] as number));
  return { totalCount: reply.total, list: formatRows(rows, { select }, offset, context) };
}
