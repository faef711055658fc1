/** What leaves the server waits in the outbox. It is added in the transaction that causes it, and sent after the commit. */
import { sql } from 'kysely';
import { toStoredText } from '../../schema/translations.ts';
import { type Fragment, queryRows, type Sql } from '../database/database.ts';
import type { Context } from '../runtime.ts';

const OUTBOX_TABLE = sql.table('qiping.outbox_message');

/** The pause after each failed attempt. The attempt after the last pause is final. */
const RETRY_SECONDS = [10, 60, 300, 1800, 7200, 21_600, 43_200];
/** A claimed message is left alone for this long. If its process is killed, it is then sent again. */
const CLAIM_SECONDS = 60;
const KEPT_DAYS = { sent: 7, failed: 90 };

export interface OutgoingMessage {
  channel: 'mail' | 'webhook';
  /** An account's login, or the name of a webhook. */
  recipient: string;
  /** The title of the automation, and its row. */
  title: string;
  rowId: number;
  payload: object;
}

export interface ClaimedMessage extends Pick<OutgoingMessage, 'recipient' | 'payload'> {
  id: number;
  /** It is the same in every attempt, so that a receiver can tell a repeat. */
  messageId: string;
  attempts: number;
}

/** The messages that one server takes: all mail, or the calls of one webhook. */
export type Destination = { channel: 'mail' } | { channel: 'webhook'; recipient: string };

export interface Failure {
  /** A status or an error code. It never holds an address, a secret or the other server's own words. */
  cause: string;
  isPermanent?: boolean;
}

/** Makes one attempt, and returns why it failed if it did. */
export type Sender = (message: ClaimedMessage) => Promise<Failure | undefined>;

export async function addToOutbox({ db, catalog, now }: Context, messages: OutgoingMessage[]): Promise<void> {
  const stored = messages.map((message) => ({ ...message, title: toStoredText(catalog, message.title) }));
  await sql`
    insert into ${OUTBOX_TABLE} (time, state, channel, recipient, title, row_id, payload)
    select ${now.toISOString()}::timestamptz, 'waiting', channel, recipient, title, "rowId", payload
    from json_to_recordset(${JSON.stringify(stored)}::json)
      as message(channel text, recipient text, title text, "rowId" bigint, payload json)`.execute(db);
}

const isFor = (destination: Destination): Fragment =>
  destination.channel === 'mail'
    ? sql`channel = 'mail'`
    : sql`(channel = 'webhook' and recipient = ${destination.recipient})`;

/** Takes the oldest messages that are due. Each goes to only one of the processes that share the database. */
export function claimMessages(db: Sql, destination: Destination, limit: number): Promise<ClaimedMessage[]> {
  return queryRows(
    db,
    sql`update ${OUTBOX_TABLE}
      set attempts = coalesce(attempts, 0) + 1, next_time = now() + make_interval(secs => ${CLAIM_SECONDS})
      where id = any (array(
        select id from ${OUTBOX_TABLE}
        where state = 'waiting' and ${isFor(destination)} and (next_time is null or next_time <= now())
        order by id limit ${limit} for update skip locked))
      returning id, message_id as "messageId", recipient, payload, attempts`,
  );
}

/** The payload may hold personal details, so it is not kept. */
export async function recordSuccess(db: Sql, { id }: ClaimedMessage): Promise<void> {
  await sql`update ${OUTBOX_TABLE} set state = 'sent', end_time = now(), next_time = null, cause = null, payload = null
    where id = ${id}`.execute(db);
}

export async function recordFailure(
  db: Sql,
  { id, attempts }: ClaimedMessage,
  { cause, isPermanent }: Failure,
): Promise<void> {
  const seconds = isPermanent ? undefined : RETRY_SECONDS[attempts - 1];
  const next =
    seconds === undefined
      ? sql`state = 'failed', end_time = now(), next_time = null`
      : sql`next_time = now() + make_interval(secs => ${seconds})`;
  await sql`update ${OUTBOX_TABLE} set cause = ${cause}, ${next} where id = ${id} and state = 'waiting'`.execute(
    db,
  );
}

/** Fails the messages for any other destination than these, so that the page of failures shows what is missing. */
export async function failOtherDestinations(
  db: Sql,
  destinations: Destination[],
  cause: string,
): Promise<void> {
  await sql`update ${OUTBOX_TABLE} set state = 'failed', cause = ${cause}, end_time = now(), next_time = null
    where state = 'waiting' and not (${sql.join([sql`false`, ...destinations.map(isFor)], sql` or `)})`.execute(
    db,
  );
}

export async function removeOldMessages(db: Sql): Promise<void> {
  for (const [state, days] of Object.entries(KEPT_DAYS))
    await sql`delete from ${OUTBOX_TABLE} where state = ${state} and end_time < now() - make_interval(days => ${days})`.execute(
      db,
    );
}
