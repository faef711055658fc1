/** The stored record of an idempotency key, and the attempt that holds its lock. */
import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import { IDEMPOTENCY_DAYS } from '../../schema/protocol.ts';
import { queryPrepared, queryRows, type Sql } from '../database/database.ts';
import type { Idempotency, Context } from '../runtime.ts';
import { encryptReply, type ReplyKeys } from './stored-reply.ts';

export interface KeyedRequest extends ReplyKeys {
  /** A hash of the caller and the key. */
  id: string;
  /** A hash of the URL and the body. */
  fingerprint: string;
}

export interface StoredRecord {
  fingerprint: string;
  /**
   * `started`: something is committed, and the reply is still to come. `failed`: it never will.
   * `partial`: `reply` holds what a bulk action has done so far.
   */
  state: 'started' | 'failed' | 'partial' | 'answered';
  reply: string | null;
  ageSeconds: number;
}

/** Another request with the same key has committed since this one looked. */
export class KeyTakenError extends Error {}

export async function findRecord(db: Sql, { id }: KeyedRequest): Promise<StoredRecord | undefined> {
  const [record] = await queryPrepared<StoredRecord>(
    db,
    'select fingerprint, state, reply, extract(epoch from now() - time) as "ageSeconds" from qiping.idempotency_key where id = $1',
    [id],
  );
  return record;
}

export async function removeExpiredKeys(db: Sql): Promise<void> {
  await sql`
    delete from qiping.idempotency_key where id in (
      select id from qiping.idempotency_key where time < now() - ${sql.lit(IDEMPOTENCY_DAYS)} * interval '1 day'
      limit 10000 for update skip locked)`.execute(db);
}

export class IdempotencyAttempt implements Idempotency {
  private readonly owner = randomUUID();
  /** The reply that this attempt has saved, as JSON. */
  savedReply?: string;
  hasProgress: boolean;

  /** `resumed` is the progress of an interrupted bulk action, both encrypted and decrypted. */
  constructor(
    private readonly request: KeyedRequest,
    readonly resumed?: { stored: string; progress: unknown },
  ) {
    this.hasProgress = resumed !== undefined;
  }

  /**
   * The first statement of each of the write's transactions. A duplicate waits here until the first one ends,
   * and goes on only if that was rolled back.
   */
  async lock(db: Sql): Promise<void> {
    const { id, fingerprint } = this.request;
    const locked = await queryRows(
      db,
      sql`
      insert into qiping.idempotency_key as old (id, fingerprint, owner) values (${id}, ${fingerprint}, ${this.owner})
      on conflict (id) do update set owner = excluded.owner
      where old.owner = excluded.owner or old.reply = ${this.resumed?.stored ?? null}
      returning 1`,
    );
    if (locked.length === 0) throw new KeyTakenError();
  }

  async save(db: Sql, state: 'partial' | 'answered', reply: unknown): Promise<void> {
    await sql`
      update qiping.idempotency_key set state = ${state}, reply = ${encryptReply(reply, this.request)}
      where id = ${this.request.id}`.execute(db);
    if (state === 'answered') this.savedReply = JSON.stringify(reply);
    else this.hasProgress = true;
  }

  /** A refused call has saved nothing, so its key may be used again. */
  async release(db: Sql): Promise<void> {
    await sql`
      delete from qiping.idempotency_key
      where id = ${this.request.id} and owner = ${this.owner} and state = 'started'`.execute(db);
  }

  /** Marks the attempt as failed, so that a retry does not wait for a reply. */
  async fail(db: Sql): Promise<void> {
    await sql`
      update qiping.idempotency_key set state = 'failed'
      where id = ${this.request.id} and owner = ${this.owner} and state = 'started'`.execute(db);
  }
}

/** Call it last in a write's transaction, so that the write and its reply are committed together. */
export async function saveReply<T>(reply: T, { db, idempotency }: Context): Promise<T> {
  await idempotency?.save(db, 'answered', reply);
  return reply;
}
