/** Answers the addresses that schemas declare for reading: one function for each kind of reader. */
import { groupBy, omit } from 'lodash-es';
import { canSee, narrow, rowsOpenTo, scopeOf } from '../../schema/access.ts';
import { PUBLIC } from '../../schema/caller.ts';
import type { Row } from '../../schema/json.ts';
import {
  ALWAYS,
  type Condition,
  type Entity,
  type Filter,
  type List,
  NEVER,
  type Page,
  type Reader,
  type TabRows,
} from '../../schema/model.ts';
import { phrase } from '../../schema/phrase.ts';
import { EXPORT, LIST_PARAMS, MAX_PAGE_SIZE } from '../../schema/protocol.ts';
import { grantedActions } from '../../schema/view/page-view.ts';
import { exportList } from '../export/export-list.ts';
import { filterConditions, listQuery, paramsOf } from '../query/list-query.ts';
import { type Query, withIds } from '../query/query.ts';
import { readPage, readRows } from '../query/read.ts';
import { Refusal } from '../refusal.ts';
import { type Call, expectGranted, notAllowed, sendWorkbook } from './call.ts';

const noSuchRow = (): Refusal => new Refusal('notFound', phrase('记录不存在，或不在您的权限范围内'));

/** A file is read through the list that shows it, and so under that list's permission and scope. */
async function sendFile(call: Call, query: Query, id: number): Promise<Buffer> {
  const names = Object.keys(query.select).filter((name) => query.select[name]?.type === 'file');
  const column = call.params.choice('FileColumn', names) ?? names[0] ?? '';
  const [row] = await readRows(call, { ...query, where: withIds(query.entity, [id], query.where) });
  const key = row?.[column];
  if (typeof key !== 'string') throw noSuchRow();
  const { content, mediaType } = await call.platform.files.get(key);
  call.reply.type(mediaType).header('content-disposition', 'attachment');
  return content;
}

function answerRows(call: Call, query: Query, defaultSize: number): Promise<unknown> {
  const { params } = call;
  const fileRow = params.count('FileRow');
  if (fileRow) return sendFile(call, query, fileRow);
  call.reply.type('application/json; charset=utf-8');
  return readPage(call, query, {
    index: params.count('PageIndex') ?? 1,
    size: params.count('CountPerPage', MAX_PAGE_SIZE) ?? defaultSize,
  });
}

/** The list as this caller may see it, once the call is known to name no other parameters than its own and `others`. */
function open({ caller, params }: Call, list: List, others: string[] = []): List {
  const narrowed = narrow(list, caller);
  params.refuseOthersThan([...paramsOf(list.address, narrowed.filters), ...others]);
  return narrowed;
}

async function answerPage(call: Call, page: Page): Promise<unknown> {
  const { params, caller, t } = call;
  expectGranted(call, page);
  const query = listQuery(open(call, page.list, LIST_PARAMS), params);
  if (params.flag('isExport')) {
    if (!page.export) throw new Refusal('forbidden', phrase('此页面不能导出'));
    expectGranted(call, page, EXPORT);
    await call.limitExports?.(call);
    return sendWorkbook(call, t(page.title), await exportList(call, page, query, page.export.limit));
  }
  if (page.rowColor && canSee(page.rowColor, caller)) query.select[page.rowColor.name] = page.rowColor;
  const conditional = grantedActions(page, page.rowActions, call).filter(({ when }) => when);
  query.offers = Object.fromEntries(conditional.map(({ name, when = ALWAYS }) => [name, when]));
  return answerRows(call, query, page.pageSize);
}

/** The row that the call names by `keys`, if some page of the caller's offers its detail. */
async function detailedRow(
  call: Call,
  entity: Entity,
  keys: Filter[],
  select: Query['select'],
): Promise<Row> {
  const offered = rowsOpenTo(call.catalog, call.caller, entity, 'detail');
  if (!offered) throw notAllowed(call);
  const naming = filterConditions(
    keys.filter(({ field }) => canSee(field, call.caller)),
    call.params,
  );
  if (naming.length === 0)
    throw new Refusal(
      'badRequest',
      phrase('缺少参数 {name}', { name: keys.map(({ name }) => name).join(' / ') }),
    );
  const [row] = await readRows(call, { entity, where: { kind: 'all', of: [offered, ...naming] }, select });
  if (!row) throw noSuchRow();
  return row;
}

async function answerTab(call: Call, owner: Entity, { list, by, keys }: TabRows): Promise<unknown> {
  const paging = LIST_PARAMS.filter((name) => name !== 'isExport');
  const query = listQuery(open(call, list, [...paging, ...keys.map(({ name }) => name)]), call.params);
  const { id } = await detailedRow(call, owner, keys, {});
  const belongs: Condition = { kind: 'in', path: [by], values: [id] };
  return answerRows(call, { ...query, where: { kind: 'all', of: [query.where, belongs] } }, 20);
}

/** A row whose parent is outside the caller's scope is a root. */
function nest(rows: Row[], parent: string): object[] {
  const ids = new Set(rows.map(({ id }) => id));
  const byParent = groupBy(rows, (row) => (ids.has(Number(row[parent])) ? row[parent] : 'root'));
  const below = (key: number | 'root'): object[] =>
    (byParent[key] ?? []).map((row) => ({ ...omit(row, parent), children: below(row.id) }));
  return below('root');
}

async function answerDropdown(call: Call, dropdown: List): Promise<unknown> {
  const { entity } = dropdown;
  if (call.caller.kind === PUBLIC && scopeOf(entity, call.caller) === NEVER) throw notAllowed(call);
  const rows = await readRows(call, listQuery(open(call, dropdown), call.params));
  return entity.parent ? nest(rows, entity.parent.name) : rows;
}

export function answer(call: Call, reader: Reader): unknown {
  switch (reader.kind) {
    case 'page':
      return answerPage(call, reader.page);
    case 'record': {
      const record = open(call, reader.record);
      return detailedRow(call, record.entity, record.filters, listQuery(record, call.params).select);
    }
    case 'tab':
      return answerTab(call, reader.owner, reader.rows);
    case 'dropdown':
      return answerDropdown(call, reader.dropdown);
    case 'dictionary':
      return reader.options
        .filter(({ offered }) => offered !== false)
        .map(({ value, title }) => ({ id: value, name: call.t(title) }));
  }
}
