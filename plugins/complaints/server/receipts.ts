/** A receipt code is a 96-bit secret that only the complainant has. The server stores its hash. */
import { randomBytes } from 'node:crypto';
import { chunk } from 'lodash-es';
import type { Values } from 'qiping/plugin';
import { sha256 } from '../../login/server/index.ts';

/** Each blank form carries a nonce. */
export const createNonce = (): string => randomBytes(16).toString('hex');

export const isNonce = (text = ''): boolean => /^[\da-f]{32}$/.test(text);

/** A form that is sent twice, as happens on a slow connection, gets the same receipt code and is filed once. */
export function buildReceipt(nonce: string | undefined, form: Values): string {
  const secret = isNonce(nonce) ? nonce : createNonce();
  const digits = sha256(JSON.stringify([secret, form])).slice(0, 24);
  return chunk(digits.toUpperCase(), 4)
    .map((group) => group.join(''))
    .join('-');
}

/** People copy a receipt code by hand, with or without its hyphens. */
export function hashReceipt(receipt: string): string {
  return sha256(receipt.normalize('NFKC').replace(/[\s-]/g, '').toUpperCase());
}
