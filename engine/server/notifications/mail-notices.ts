/** Turns the notices that ask for mail into one message in the outbox for each user who may read them. */
import { sql } from 'kysely';
import { map } from 'lodash-es';
import { withoutScope } from '../../schema/access.ts';
import { automationsOf } from '../../schema/automation-model.ts';
import { getOrThrow } from '../../schema/fields.ts';
import type { Row } from '../../schema/json.ts';
import type { Language } from '../../schema/languages.ts';
import { runInTransaction } from '../audit-log.ts';
import { queryRows, type Sql } from '../database/database.ts';
import { addToOutbox, type OutgoingMessage } from '../outbox/outbox-table.ts';
import type { MailPayload } from '../outbox/send-mail.ts';
import { findRows } from '../query/find-rows.ts';
import { type Context, createContext, publicUrl } from '../runtime.ts';
import { NOTICE_TABLE } from './notice-table.ts';
import { readNotices } from './inbox.ts';
import { recipientKeysOf } from './recipients.ts';

const LANGUAGE_TABLE = sql.table('qiping.notification_language');
const BATCH_SIZE = 500;

interface PendingNotice {
  id: number;
  automation: string;
  rowId: number;
  recipients: string[];
}

/** An account has no language of its own, so its mail follows that in which its user last read the inbox. */
export async function rememberLanguage(db: Sql, accountId: number, language: Language): Promise<void> {
  await sql`
    insert into ${LANGUAGE_TABLE} (account_id, language)
    select id, ${language} from qiping.account where id = ${accountId} and notification_email is not null
      and not exists (select from ${LANGUAGE_TABLE} where account_id = account.id and language = ${language})
    on conflict (account_id) do update set language = excluded.language`.execute(db);
}

async function findLanguage(db: Sql, accountId: number): Promise<Language | undefined> {
  const [row] = await queryRows<{ language: Language }>(
    db,
    sql`select language from ${LANGUAGE_TABLE} where account_id = ${accountId}`,
  );
  return row?.language;
}

/** The accounts with an address that these notices name. It saves signing in as each of all the others. */
async function findNamedAccounts(context: Context, notices: PendingNotice[]): Promise<Row[]> {
  const { runtime, catalog } = context;
  const recipients = new Set(notices.flatMap((notice) => notice.recipients));
  const accounts = await findRows(withoutScope(context, 'a notice may be for any account'), 'account', {
    where: { isValid: true, notificationEmail: { isNull: false } },
  });
  return (accounts as Row[]).filter((account) => {
    const [login, role] = [String(account.loginCode), String(account.role)];
    const kind = catalog.roles.get(role)?.kind ?? String(account.kind);
    const unitId = account[runtime.schemas.organisations.get(kind)?.field ?? ''];
    const keys = recipientKeysOf(
      { kind, role, login, accountId: account.id, unit: { id: Number(unitId) } },
      runtime,
    );
    return keys.some((key) => recipients.has(key));
  });
}

async function writeMails(
  { runtime, db }: Context,
  account: Row,
  notices: PendingNotice[],
): Promise<(OutgoingMessage & { noticeId: number })[]> {
  const caller = await runtime.registry.findCaller?.(runtime, String(account.loginCode));
  if (!caller) return [];
  const reader = createContext(runtime, caller, await findLanguage(db, account.id));
  const automations = automationsOf(reader.catalog);
  const byId = new Map(notices.map((notice) => [notice.id, notice]));
  return (await readNotices(reader, [...byId.keys()])).toReversed().map(({ id, message, url }) => {
    const { automation, rowId } = byId.get(id) as PendingNotice;
    const link = publicUrl(reader, url);
    // Without the site's own address, a path would lead nowhere.
    const payload: MailPayload = { subject: message, text: link === url ? message : `${message}\n\n${link}` };
    const { title } = getOrThrow(automations, automation);
    return { noticeId: id, channel: 'mail', recipient: caller.login, title, rowId, payload };
  });
}

/** Handles one batch, and returns whether there was any. A notice stays pending until its mails are committed. */
export async function mailNextNotices(context: Context): Promise<boolean> {
  const notices = await queryRows<PendingNotice>(
    context.db,
    sql`select id, automation, row_id as "rowId", recipients from ${NOTICE_TABLE}
      where needs_mail order by id limit ${BATCH_SIZE}`,
  );
  if (notices.length === 0) return false;
  const mails: Awaited<ReturnType<typeof writeMails>> = [];
  for (const account of await findNamedAccounts(context, notices))
    mails.push(...(await writeMails(context, account, notices)));
  await runInTransaction(context, async (transaction) => {
    // Another process may have handled some of them meanwhile.
    const taken = await queryRows<Row>(
      transaction.db,
      sql`update ${NOTICE_TABLE} set needs_mail = false
        where needs_mail and id = any (${map(notices, 'id')}::bigint[]) returning id`,
    );
    const ids = new Set(map(taken, 'id'));
    await addToOutbox(
      transaction,
      mails.filter(({ noticeId }) => ids.has(noticeId)),
    );
  });
  return true;
}
