/** Detects input that was copied from a masked value or typed around one, so that it is not saved as a real value. */
import type { Json } from './json.ts';
import type { Entity, Field } from './model.ts';
import { msg } from './messages.ts';

/** Replaces the hidden part of a personal detail. */
export const MASK = '****';

export const MASKED_TEXT = msg('含有打码用的星号（*），不能保存，请重新填写完整的内容');

const hasAsterisks = (value: Json | undefined, count: number): boolean =>
  typeof value === 'string' && value.normalize('NFKC').includes(MASK.slice(0, count));

export const containsFullMask = (value: Json | undefined): boolean => hasAsterisks(value, MASK.length);

/**
 * In a personal detail even part of a mask counts, because a name or a number has no asterisk, and an address or a
 * secret rarely has two in a row. A code or a row's label counts only with the full mask, since it may have been copied
 * from a masked column. Free text is never treated as masked.
 */
export function looksMasked(value: Json | undefined, field: Field, entity?: Entity): boolean {
  const { personal } = field;
  if (personal) return hasAsterisks(value, personal === 'address' || personal === 'secret' ? 2 : 1);
  return mayHoldMask(field, entity) && containsFullMask(value);
}

export function mayHoldMask(field: Field, entity?: Entity): boolean {
  const { personal, type, readOnly, multiline } = field;
  return Boolean(personal) || ((type === 'code' || (field === entity?.label && !multiline)) && !readOnly);
}
