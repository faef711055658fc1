/** Limits on the shape of a JSON body, checked in one pass before anything else reads it. */
import { msg } from '../../schema/messages.ts';
import { RequestError } from '../errors.ts';

const BODY_LIMITS = { depth: 32, keys: 10_000, keyLength: 200 };

const tooLarge = (): RequestError =>
  new RequestError(
    'badRequest',
    msg('请求体最多嵌套 {depth} 层，每个对象最多 {keys} 个键，每个键最多 {keyLength} 个字符', BODY_LIMITS),
  );

export function checkBodyLimits(value: unknown, depth = 1): void {
  if (typeof value !== 'object' || value === null) return;
  if (depth > BODY_LIMITS.depth) throw tooLarge();
  if (!Array.isArray(value)) {
    const keys = Object.keys(value);
    if (keys.length > BODY_LIMITS.keys || keys.some(({ length }) => length > BODY_LIMITS.keyLength))
      throw tooLarge();
  }
  for (const child of Object.values(value)) checkBodyLimits(child, depth + 1);
}
