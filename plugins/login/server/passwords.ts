import { randomInt } from 'node:crypto';
import { hash, verify } from '@node-rs/argon2';
import { once, times } from 'lodash-es';
import { replaceRecords, selectRecords, type Sql } from 'qiping/plugin';
import { strengthOf } from '../password-policy.ts';
import { closeSessionsOf } from './sessions.ts';
import { sha256 } from './sha256.ts';

/** What a client sends for a password. The server stores Argon2id of that. */
export function passwordDigest(password: string): string {
  return sha256(sha256(password));
}

/** Also ends the account's sessions and any sign-in that is in progress. */
export async function setPassword(
  db: Sql,
  accountId: number,
  password: string,
  { isOneTime = false, issuerLogin = null }: Partial<Pick<Credential, 'isOneTime' | 'issuerLogin'>> = {},
): Promise<void> {
  // The server never sees the password again, so its strength is kept for a policy that may grow stricter.
  const credential = {
    hash: await hash(passwordDigest(password)),
    strength: strengthOf(password),
    isOneTime,
    issuerLogin,
  };
  await replaceRecords(db, 'qiping.credential', { accountId }, [credential]);
  await replaceRecords(db, 'qiping.challenge', { accountId }, []);
  await closeSessionsOf(db, accountId);
}

/** Letters and digits that are not mistaken for each other when read out or copied by hand. */
const ALPHABETS = ['ABCDEFGHJKMNPQRSTUVWXYZ', 'abcdefghjkmnpqrstuvwxyz', '23456789'];

/** Gives the account a one-time password, which can only be used to choose another. */
export async function issuePassword(db: Sql, accountId: number, issuerLogin?: string): Promise<string> {
  const password = ALPHABETS.map((letters) =>
    times(4, () => letters[randomInt(letters.length)]).join(''),
  ).join('-');
  await setPassword(db, accountId, password, { isOneTime: true, issuerLogin });
  return password;
}

export interface Credential {
  hash: string;
  strength: number;
  isOneTime: boolean;
  /** Who was shown the one-time password. A change keeps it, since that person may have made the change. */
  issuerLogin: string | null;
  updateTime: Date;
}

const dummyHash = once(() => hash('nobody'));

/**
 * Returns the credential if the password is right. It takes as long for an unknown account, so that timing reveals
 * nothing.
 */
export async function verifyPassword(
  db: Sql,
  accountId: number | undefined,
  digest: string,
): Promise<Credential | undefined> {
  const [stored] = await selectRecords<Credential>(db, 'qiping.credential', { accountId: accountId ?? 0 });
  return (await verify(stored?.hash ?? (await dummyHash()), digest.toLowerCase())) ? stored : undefined;
}
