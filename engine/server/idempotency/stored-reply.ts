/**
 * Encrypts a stored reply with a key that only its caller has, so that neither the database nor a backup reveals it.
 */
import { createHmac } from 'node:crypto';
import { isObject } from '../../schema/json.ts';
import type { Translate } from '../../schema/messages.ts';
import type { WriteReply } from '../../schema/view/views.ts';
import { decryptText, encryptText } from '../aes-gcm.ts';

export interface ReplyKeys {
  idempotencyKey: string;
  /** A client may choose a key that can be guessed, so one-time passwords and tokens also need the session's token. */
  token: string;
}

export function hmac(key: string, ...parts: unknown[]): Buffer {
  return createHmac('sha256', key).update(JSON.stringify(parts)).digest();
}

const encrypt = (value: unknown, key: Buffer): string =>
  encryptText(JSON.stringify(value), key).toString('base64');
const decrypt = (text: string, key: Buffer): unknown =>
  JSON.parse(decryptText(Buffer.from(text, 'base64'), key));

export function encryptReply(reply: unknown, { idempotencyKey, token }: ReplyKeys): string {
  const stored =
    isObject(reply) && reply.secrets
      ? {
          reply: { ...reply, secrets: undefined },
          secrets: encrypt(reply.secrets, hmac(idempotencyKey, 'secrets', token)),
        }
      : { reply };
  return encrypt(stored, hmac(idempotencyKey, 'reply'));
}

/** Another session of the same user gets a warning in place of the secrets. */
export function decryptReply(text: string, { idempotencyKey, token }: ReplyKeys, t: Translate): unknown {
  const { reply, secrets } = decrypt(text, hmac(idempotencyKey, 'reply')) as {
    reply: WriteReply;
    secrets?: string;
  };
  if (!secrets) return reply;
  try {
    return { ...reply, secrets: decrypt(secrets, hmac(idempotencyKey, 'secrets', token)) };
  } catch {
    const Message = t('生成的密码或密钥只能在原来的登录中查看，请重新生成');
    return { ...reply, warnings: [...(reply.warnings ?? []), { Message }] };
  }
}
