import { isMatch } from 'lodash-es';
import { typeOf } from './index.ts';
import type { JsonObject, Values } from '../json.ts';
import type { Field, Input } from '../model.ts';
import { type Message, msg } from '../messages.ts';

function propertyOf(field: Field): JsonObject {
  // A ref with `addMissing` takes the id of an existing row or the name of a new one.
  if (field.addMissing)
    return { type: ['integer', 'string'], minLength: 1, maxLength: field.target?.label.maxLength ?? 200 };
  return typeOf(field).jsonSchema(field);
}

/** The JSON Schema of a form. An empty input is an absent key. Defaults are left out, so that users can clear them. */
export function formSchema(inputs: Pick<Input, 'field' | 'required'>[]): JsonObject {
  return {
    type: 'object',
    required: inputs.filter(({ required }) => required).map(({ field }) => field.name),
    properties: Object.fromEntries(inputs.map(({ field }) => [field.name, propertyOf(field)])),
  };
}

/** Whether a form with these values shows the input. One that is hidden is not required. */
export function isInputShown({ when = {} }: Pick<Input, 'when'>, values: Values): boolean {
  return isMatch(values, when);
}

/** The message for an ajv validation error. It does not name the field. */
export function validationMessage(keyword: string | undefined, params: { limit?: number } = {}): Message {
  const { limit = 0 } = params;
  switch (keyword) {
    case 'required':
    case 'minLength':
      return msg('不能为空');
    case 'maxLength':
      return msg('不能超过 {limit} 个字符', { limit });
    case 'minimum':
      return msg('不能小于 {limit}', { limit });
    case 'maximum':
      return msg('不能大于 {limit}', { limit });
    case 'maxItems':
      return msg('最多 {limit} 个', { limit });
    default:
      return msg('格式不正确');
  }
}
