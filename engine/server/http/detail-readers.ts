/** Serves a detail page's row, tabs and timeline. */
import { without } from 'lodash-es';
import { canSee, rowsAllowingAction } from '../../schema/access.ts';
import { PUBLIC } from '../../schema/caller.ts';
import type { Row } from '../../schema/json.ts';
import { keyFilter } from '../../schema/link/detail.ts';
import type { Condition, Entity, Filter, List, TabRows, Timeline } from '../../schema/model.ts';
import { msg } from '../../schema/messages.ts';
import { LIST_PARAMS, REVEAL } from '../../schema/protocol.ts';
import type { TimelineReply } from '../../schema/view/views.ts';
import { filterConditions, listQuery, paramsOf } from '../query/list-query.ts';
import type { Query } from '../query/query.ts';
import { readRows } from '../query/read.ts';
import { readTimeline } from '../query/timeline.ts';
import { rowNotFound, RequestError } from '../errors.ts';
import { type RequestContext, notAllowed } from '../request-context.ts';
import { reveal } from './reveal.ts';
import { replyWithRows, pagingOf, sendFile } from './rows-reply.ts';
import { FILE_INDEX, openList } from '../report/page-query.ts';

/**
 * Finds the row that the request identifies by `keys`. One of the caller's pages must offer its detail, and the reveal
 * action too if that is requested.
 */
async function findDetailRow(
  context: RequestContext,
  entity: Entity,
  keys: Filter[],
  select: Query['select'],
): Promise<Row> {
  const offered = rowsAllowingAction(
    context.catalog,
    context.caller,
    entity,
    'detail',
    context.params.id('RevealRow') ? REVEAL : undefined,
  );
  if (!offered) throw notAllowed(context);
  const keyConditions = filterConditions(
    keys.filter(({ field }) => canSee(field, context.caller)),
    context.params,
    context,
  );
  if (keyConditions.length === 0)
    throw new RequestError(
      'badRequest',
      msg('缺少参数 {name}', { name: keys.map(({ name }) => name).join(' / ') }),
    );
  const [row] = await readRows(context, {
    entity,
    where: { kind: 'all', of: [offered, ...keyConditions] },
    select,
  });
  if (!row) throw rowNotFound();
  return row;
}

/** Answers with the rows of a detail's tab, if one of the caller's pages opens that detail. */
export async function readTab(
  context: RequestContext,
  owner: Entity,
  { list, by, keys }: TabRows,
): Promise<unknown> {
  const paging = [...without(LIST_PARAMS, 'isExport'), FILE_INDEX];
  const query = listQuery(
    openList(context, list, [...paging, ...keys.map(({ name }) => name)]),
    context.params,
    context,
  );
  const { id } = await findDetailRow(context, owner, keys, {});
  const belongs: Condition = { kind: 'in', path: [by], values: [id] };
  const own: Query = { ...query, where: { kind: 'all', of: [query.where, belongs] } };
  const revealed = context.params.id('RevealRow');
  return revealed ? reveal(context, own, revealed, owner.title) : replyWithRows(context, own, 20);
}

/** Answers with a detail's row, if one of the caller's pages opens it. */
export async function readRecord(context: RequestContext, list: List): Promise<unknown> {
  const record = openList(context, list, ['RevealRow', 'FileRow', 'FileColumn', FILE_INDEX]);
  const query = listQuery(record, context.params, context);
  const row = await findDetailRow(context, record.entity, record.filters, query.select);
  if (context.params.id('FileRow')) return sendFile(context, query, row.id);
  return context.params.id('RevealRow') ? reveal(context, query, row.id, record.entity.title) : row;
}

export async function readDetailTimeline(
  context: RequestContext,
  owner: Entity,
  { address, events }: Timeline,
): Promise<TimelineReply> {
  if (context.caller.kind === PUBLIC) throw notAllowed(context);
  context.params.rejectUnknown([...paramsOf(address, []), 'Id', 'PageIndex', 'CountPerPage']);
  const { id } = await findDetailRow(context, owner, [keyFilter('Id', owner.id)], {});
  return readTimeline(context, events, id, pagingOf(context, 20));
}
