import { createHash } from 'node:crypto';
import { hash, verify } from '@node-rs/argon2';
import { sql } from 'kysely';
import { once } from 'lodash-es';
import { rowsOf, type Sql } from '../../../engine/server/database/database.ts';

export function sha256(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

/** What a client sends for a password. The server stores Argon2id of that. */
export function passwordDigest(password: string): string {
  return sha256(sha256(password));
}

export async function setPassword(db: Sql, accountId: number, password: string): Promise<void> {
  await sql`
    insert into credential (account_id, hash) values (${accountId}, ${await hash(passwordDigest(password))})
    on conflict (account_id) do update set hash = excluded.hash, update_time = now()`.execute(db);
}

const decoy = once(() => hash('nobody'));

/** Takes as long for an account that does not exist, so that the time tells nothing. */
export async function isPasswordOf(db: Sql, accountId: number | undefined, digest: string): Promise<boolean> {
  const [stored] = await rowsOf<{ hash: string }>(
    db,
    sql`select hash from credential where account_id = ${accountId ?? 0}`,
  );
  return (await verify(stored?.hash ?? (await decoy()), digest.toLowerCase())) && stored !== undefined;
}
