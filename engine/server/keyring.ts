/** Encrypts the secrets that the server must be able to read back. Its keys are never in the database or in a backup. */
import { hkdfSync, randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { appendFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { attempt, compact, find, isError } from 'lodash-es';
import { makeFolder, syncFolder } from './atomic-write.ts';
import { SetupError } from './errors.ts';
import { CIPHER, decryptText, encryptText } from './aes-gcm.ts';

export const KEY_VARIABLE = 'QIPING_SECRET_KEY';

const MIN_KEY_LENGTH = 32;

/** The cipher, the key's id, and the IV, tag and ciphertext. */
const ENCRYPTED = /^aes-256-gcm:([\da-f]{8}):([\w-]+)$/;

interface Key {
  id: string;
  bytes: Buffer;
}

function deriveKey(text: string): Key {
  const derive = (purpose: string, length: number): Buffer =>
    Buffer.from(hkdfSync('sha256', text, 'qiping', purpose, length));
  return { id: derive('key id', 4).toString('hex'), bytes: derive('stored secrets', 32) };
}

const splitKeys = (text: string): string[] => compact(text.split(/[\s,]+/));

export const isEncrypted = (stored: string): boolean => ENCRYPTED.test(stored);

/** The keys of the environment variable, then those of the file. The first encrypts, and all decrypt. */
export class Keyring {
  private readonly given: string[];

  constructor(
    readonly file: string,
    variable = '',
  ) {
    this.given = splitKeys(variable);
    if (this.given.some(({ length }) => length < MIN_KEY_LENGTH))
      throw new SetupError(
        `A key in ${KEY_VARIABLE} needs ${MIN_KEY_LENGTH} characters or more. Make one with: openssl rand -hex 32`,
      );
  }

  /** The file is read at each use, since another process may have made it, or the operator put it back. */
  private keys(): Key[] {
    const saved = existsSync(this.file) ? splitKeys(readFileSync(this.file, 'utf8')) : [];
    return [...this.given, ...saved.filter(({ length }) => length >= MIN_KEY_LENGTH)].map(deriveKey);
  }

  /** Appending loses no key when two processes make one at once. */
  private async createKey(): Promise<Key> {
    const text = randomBytes(32).toString('hex');
    await makeFolder(dirname(this.file));
    await appendFile(this.file, `\n${text}\n`, { mode: 0o600, flush: true });
    await syncFolder(dirname(this.file));
    return deriveKey(text);
  }

  async encrypt(secret: string): Promise<string> {
    const { id, bytes } = this.keys()[0] ?? (await this.createKey());
    return `${CIPHER}:${id}:${encryptText(secret, bytes).toString('base64url')}`;
  }

  /** Undefined if there is no value, if its key is missing, or if it is damaged. */
  decrypt(stored: string | null | undefined): string | undefined {
    const [, id, encoded] = ENCRYPTED.exec(stored ?? '') ?? [];
    const key = encoded ? find(this.keys(), { id }) : undefined;
    if (!key || !encoded) return undefined;
    const secret = attempt(() => decryptText(Buffer.from(encoded, 'base64url'), key.bytes));
    return isError(secret) ? undefined : secret;
  }

  /** The prefix of the values that are encrypted with the first key. */
  currentPrefix(): string | undefined {
    const [key] = this.keys();
    return key && `${CIPHER}:${key.id}:`;
  }
}
