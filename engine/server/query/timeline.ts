import { sql } from 'kysely';
import { orderBy } from 'lodash-es';
import { canSee } from '../../schema/access.ts';
import { isDay, startOfDay } from '../../schema/calendar.ts';
import { allOf } from '../../schema/conditions.ts';
import type { Row } from '../../schema/json.ts';
import type { EventKind } from '../../schema/model.ts';
import type { TimelineReply } from '../../schema/view/views.ts';
import { queryReadOnly } from '../database/database.ts';
import type { Context } from '../runtime.ts';
import { type Query, selectSql } from './query.ts';
import { countRows, type Paging, formatRows } from './read.ts';

const TIME = '@time';

/** One row's events of every kind, newest first. Each kind is read under its own entity's scope. */
export async function readTimeline(
  context: Context,
  events: EventKind[],
  id: number,
  { index, size }: Paging,
): Promise<TimelineReply> {
  const reply: TimelineReply = { totalCount: 0, list: [] };
  for (const { name, entity, where, columns, time, by } of events) {
    const visible = columns.filter(({ field }) => canSee(field, context.caller));
    const query: Query = {
      entity,
      where: allOf(where, { kind: 'in', path: [by], values: [id] }),
      select: { ...Object.fromEntries(visible.map((column) => [column.name, column.field])), [TIME]: time },
      sort: { field: time, order: 'desc' },
    };
    // The requested page lies within the newest `index * size` events of each kind.
    const newest = await queryReadOnly<Row>(context, sql`${selectSql(query, context)} limit ${index * size}`);
    reply.totalCount += newest.length < index * size ? newest.length : await countRows(context, query);
    for (const { [TIME]: when, ...row } of formatRows(newest, query, 0, context))
      reply.list.push({ event: name, time: String(when), row });
  }
  // Times do not sort as text, since the offset changes with summer time.
  const list = orderBy(reply.list, ({ time }) => Date.parse(isDay(time) ? startOfDay(time) : time), 'desc');
  return { ...reply, list: list.slice((index - 1) * size, index * size) };
}
