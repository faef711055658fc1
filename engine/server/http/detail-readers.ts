/** Serves a detail page's row, tabs and timeline. */
import { without } from 'lodash-es';
import { canSee, rowsOpenTo } from '../../schema/access.ts';
import { PUBLIC } from '../../schema/caller.ts';
import type { Row } from '../../schema/json.ts';
import { keyFilter } from '../../schema/link/detail.ts';
import type { Condition, Entity, Filter, List, TabRows, Timeline } from '../../schema/model.ts';
import { phrase } from '../../schema/phrase.ts';
import { LIST_PARAMS, REVEAL } from '../../schema/protocol.ts';
import type { TimelineReply } from '../../schema/view/views.ts';
import { filterConditions, listQuery, paramsOf } from '../query/list-query.ts';
import type { Query } from '../query/query.ts';
import { readRows } from '../query/read.ts';
import { readTimeline } from '../query/timeline.ts';
import { noSuchRow, Refusal } from '../refusal.ts';
import { type Call, notAllowed } from './call.ts';
import { reveal } from './reveal.ts';
import { answerRows, FILE_INDEX, openList, pagingOf, sendFile } from './rows-reply.ts';

/**
 * Finds the row that the request identifies by `keys`. One of the caller's pages must offer its detail, and the reveal
 * action too if that is requested.
 */
async function detailedRow(
  call: Call,
  entity: Entity,
  keys: Filter[],
  select: Query['select'],
): Promise<Row> {
  const offered = rowsOpenTo(
    call.catalog,
    call.caller,
    entity,
    'detail',
    call.params.id('RevealRow') ? REVEAL : undefined,
  );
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

export async function answerTab(call: Call, owner: Entity, { list, by, keys }: TabRows): Promise<unknown> {
  const paging = [...without(LIST_PARAMS, 'isExport'), FILE_INDEX];
  const query = listQuery(openList(call, list, [...paging, ...keys.map(({ name }) => name)]), call.params);
  const { id } = await detailedRow(call, owner, keys, {});
  const belongs: Condition = { kind: 'in', path: [by], values: [id] };
  const own: Query = { ...query, where: { kind: 'all', of: [query.where, belongs] } };
  const revealed = call.params.id('RevealRow');
  return revealed ? reveal(call, own, revealed, owner.title) : answerRows(call, own, 20);
}

export async function answerRecord(call: Call, list: List): Promise<unknown> {
  const record = openList(call, list, ['RevealRow', 'FileRow', 'FileColumn', FILE_INDEX]);
  const query = listQuery(record, call.params);
  const row = await detailedRow(call, record.entity, record.filters, query.select);
  if (call.params.id('FileRow')) return sendFile(call, query, row.id);
  return call.params.id('RevealRow') ? reveal(call, query, row.id, record.entity.title) : row;
}

export async function answerTimeline(
  call: Call,
  owner: Entity,
  { address, events }: Timeline,
): Promise<TimelineReply> {
  if (call.caller.kind === PUBLIC) throw notAllowed(call);
  call.params.refuseOthersThan([...paramsOf(address, []), 'Id', 'PageIndex', 'CountPerPage']);
  const { id } = await detailedRow(call, owner, [keyFilter('Id', owner.id)], {});
  return readTimeline(call, events, id, pagingOf(call, 20));
}
