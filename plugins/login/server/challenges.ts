/** Random handles that carry a sign-in from one call to the next. Each serves one purpose, once, for a few minutes. */
import { randomBytes } from 'node:crypto';
import { type Fragment, queryRows, type Sql, sql } from 'qiping/plugin';
import { sha256 } from './sha256.ts';

export interface Challenge {
  accountId: number | null;
  /** How the user has been authenticated so far. */
  means: string | null;
  /** A second factor that is being set up, encrypted. */
  secret: string | null;
}

export async function issueChallenge(
  db: Sql,
  purpose: string,
  { accountId, means, secret }: Partial<Challenge>,
): Promise<string> {
  const handle = randomBytes(24).toString('hex');
  await sql`
    with expired as (delete from qiping.challenge where expire_time < now())
    insert into qiping.challenge (handle_hash, purpose, account_id, means, secret, expire_time)
    values (${sha256(handle)}, ${purpose}, ${accountId}, ${means}, ${secret}, now() + interval '10 minutes')`.execute(
    db,
  );
  return handle;
}

const FIELDS = sql`account_id as "accountId", means, secret`;

function isLive(purpose: string, handle: string): Fragment {
  return sql`handle_hash = ${sha256(handle)} and purpose = ${purpose} and expire_time > now()`;
}

export async function findChallenge(
  db: Sql,
  purpose: string,
  handle: string,
): Promise<Challenge | undefined> {
  return (
    await queryRows<Challenge>(
      db,
      sql`select ${FIELDS} from qiping.challenge where ${isLive(purpose, handle)}`,
    )
  )[0];
}

export async function consumeChallenge(
  db: Sql,
  purpose: string,
  handle: string,
): Promise<Challenge | undefined> {
  return (
    await queryRows<Challenge>(
      db,
      sql`delete from qiping.challenge where ${isLive(purpose, handle)} returning ${FIELDS}`,
    )
  )[0];
}
