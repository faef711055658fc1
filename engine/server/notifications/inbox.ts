/** A user's notices. Each is shown only while its row is in their scope and on one of their pages. */
import { sql } from 'kysely';
import { groupBy, keyBy, map, mapValues, sortBy, uniq } from 'lodash-es';
import { grantedPages, mask } from '../../schema/access.ts';
import type { Automation, Notify } from '../../schema/automation-model.ts';
import { formatInstant } from '../../schema/calendar.ts';
import { getOrThrow } from '../../schema/fields.ts';
import { isEmpty, type Json, type Values } from '../../schema/json.ts';
import { containsFullMask } from '../../schema/masks.ts';
import { ALWAYS, type Condition, type Entity, type Field, NEVER, type Page } from '../../schema/model.ts';
import { fillTemplate, visibleFieldsOf } from '../../schema/view/fill-template.ts';
import type { InboxReply, NoticeView } from '../../schema/view/inbox-view.ts';
import { rowUrl } from '../../schema/view/row-url.ts';
import { withheldWhere } from '../../schema/withheld.ts';
import { type Fragment, queryReadOnly } from '../database/database.ts';
import { scoped, withIds } from '../query/query.ts';
import { type Paging, readRows } from '../query/read.ts';
import type { Context } from '../runtime.ts';
import { NOTICE_TABLE } from './notice-table.ts';
import { recipientKeysOf } from './recipients.ts';

const READ_TABLE = sql.table('qiping.notification_read');

/** An entity whose notices the caller may get. */
interface NoticeSource {
  entity: Entity;
  /** The caller's pages that list it. */
  pages: Page[];
  automations: (Automation & { notify: Notify })[];
}

interface StoredNotice {
  id: number;
  automation: string;
  rowId: number;
  data: Values;
  time: Date | string;
  isRead: boolean;
}

function sourcesOf({ catalog, caller }: Context): NoticeSource[] {
  const lists = grantedPages(catalog, caller).filter(({ report, hasSource }) => hasSource && !report);
  return Object.values(groupBy(lists, 'list.entity.name')).flatMap((pages) => {
    const { entity } = (pages[0] as Page).list;
    const automations = entity.automations.filter(({ notify }) => notify) as NoticeSource['automations'];
    return automations.length > 0 ? { entity, pages, automations } : [];
  });
}

/** Selects the caller's notices that meet `condition`, in which the table is called `notice`. */
function noticesSql(context: Context, condition: Fragment = sql`true`): Fragment {
  const { caller, runtime } = context;
  const isAboutVisibleRow = sourcesOf(context).map(({ entity, pages, automations }) => {
    const { source, where } = scoped(
      { entity, where: { kind: 'any', of: pages.map(({ list }) => list.where) } },
      context,
    );
    const id = source.value([entity.id]);
    return sql`automation = any (${map(automations, 'key')}::text[])
      and exists (select from ${source.from()} where ${id} = notice.row_id and ${where})`;
  });
  // One SELECT for each entity lets the planner join the notices to their rows, which an OR would not.
  const selects = [sql`false`, ...isAboutVisibleRow].map(
    (test) => sql`
      select id, automation, row_id as "rowId", data, time,
        exists (select from ${READ_TABLE} where notification_id = notice.id and account_id = ${caller.accountId}) as "isRead"
      from ${NOTICE_TABLE} notice
      where recipients && ${recipientKeysOf(caller, runtime)}::text[] and ${condition} and ${test}`,
  );
  return sql`(${sql.join(selects, sql` union all `)}) notices`;
}

/** A field may have become personal since the notice was stored. */
function shownValue(value: Json | undefined, { personal, translated }: Field, { t }: Context): Json {
  if (isEmpty(value)) return null;
  if (personal) return containsFullMask(value) ? value : mask(String(value), personal);
  return translated && typeof value === 'string' ? t(value) : value;
}

/** Reads for each row the names of the conditions that it meets. */
async function readTests(
  context: Context,
  entity: Entity,
  ids: number[],
  offers: Record<string, Condition>,
): Promise<Map<number, string[]>> {
  const rows = await readRows(context, { entity, where: withIds(entity, ids, ALWAYS), select: {}, offers });
  return new Map(rows.map(({ id, rowActions }) => [id, rowActions as string[]]));
}

async function presentNoticesOf(
  context: Context,
  { entity, pages, automations }: NoticeSource,
  notices: StoredNotice[],
): Promise<NoticeView[]> {
  const { caller, t } = context;
  const messages = new Map(automations.map(({ key, notify }) => [key, notify.message]));
  const own = notices.filter(({ automation }) => messages.has(automation));
  if (own.length === 0) return [];
  const fields = [...messages.values()].flatMap((message) => visibleFieldsOf(message, caller));
  // A page's id has a slash, and a field's name has none.
  const tests = await readTests(context, entity, uniq(map(own, 'rowId')), {
    ...mapValues(keyBy(pages, 'id'), ({ list }) => list.where),
    ...mapValues(keyBy(fields, 'name'), (field) => withheldWhere(entity, caller, field) ?? NEVER),
  });
  return own.flatMap(({ id, automation, rowId, data, time, isRead }) => {
    const met = tests.get(rowId) ?? [];
    const url = rowUrl(
      pages.filter((page) => met.includes(page.id)),
      rowId,
      context,
    );
    const shown = fields.filter(({ name }) => !met.includes(name));
    const values = Object.fromEntries(
      shown.map((field) => [field.name, shownValue(data[field.name], field, context)]),
    );
    const message = fillTemplate(getOrThrow(messages, automation), values, t);
    return url ? { id, message, url, isRead, time: formatInstant(new Date(time)) } : [];
  });
}

/** The notices as this caller reads them, the newest first. */
async function presentNotices(context: Context, notices: StoredNotice[]): Promise<NoticeView[]> {
  const views: NoticeView[] = [];
  for (const source of sourcesOf(context)) views.push(...(await presentNoticesOf(context, source, notices)));
  return sortBy(views, ({ id }) => -id);
}

const hasId = (ids: number[]): Fragment => sql`notice.id = any (${ids}::bigint[])`;

/** Those of these notices that reach the caller. */
export async function readNotices(context: Context, ids: number[]): Promise<NoticeView[]> {
  return presentNotices(
    context,
    await queryReadOnly(context, sql`select * from ${noticesSql(context, hasId(ids))}`),
  );
}

export async function readInbox(context: Context, { index, size }: Paging): Promise<InboxReply> {
  const notices = noticesSql(context);
  const [{ totalCount, unreadCount } = { totalCount: 0, unreadCount: 0 }] = await queryReadOnly<
    Omit<InboxReply, 'list'>
  >(
    context,
    sql`select count(*) as "totalCount", count(*) filter (where not "isRead") as "unreadCount" from ${notices}`,
  );
  const offset = (index - 1) * size;
  if (offset >= totalCount) return { totalCount, unreadCount, list: [] };
  const page = sql`select * from ${notices} order by id desc limit ${size} offset ${offset}`;
  return { totalCount, unreadCount, list: await presentNotices(context, await queryReadOnly(context, page)) };
}

/** Marks these notices as read by the caller, or without ids all of theirs. Returns how many were unread. */
export async function markAsRead(context: Context, ids?: number[]): Promise<number> {
  const { numAffectedRows } = await sql`
    insert into ${READ_TABLE} (notification_id, account_id)
    select id, ${context.caller.accountId} from ${noticesSql(context, ids && hasId(ids))} where not "isRead"
    on conflict do nothing`.execute(context.db);
  return Number(numAffectedRows);
}
