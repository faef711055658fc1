import { sha256 } from '@noble/hashes/sha2';
import { bytesToHex } from '@noble/hashes/utils';

// Plain HTTP has no crypto.subtle.
const hex = (text: string): string => bytesToHex(sha256(text));

export function hashPassword(password: string): string {
  return hex(hex(password));
}
