/** Validates and parses values for fields, whether a form, a file or a hook has given them. */
import { Ajv, type ValidateFunction } from 'ajv';
import { memoize } from 'lodash-es';
import { InvalidValueError } from '../../schema/field-types/field-type.ts';
import { typeOf } from '../../schema/field-types/index.ts';
import type { Json, JsonObject, Values } from '../../schema/json.ts';
import type { Field } from '../../schema/model.ts';
import type { FieldProblem } from './draft.ts';
import { validationMessage } from '../../schema/field-types/form-schema.ts';

// These schemas are generated, so compiling JSON Schema's own to check them would only slow the start.
const ajv = new Ajv({ allErrors: true, allowUnionTypes: true, validateSchema: false });
const compile = memoize((schema: string): ValidateFunction => ajv.compile(JSON.parse(schema) as JsonObject));

/** Validates values against a form's schema. An empty value must be absent, not null. */
export function createValidator(schema: JsonObject): (values: Values) => FieldProblem[] {
  const validate = compile(JSON.stringify(schema));
  return (values) =>
    validate(values)
      ? []
      : (validate.errors ?? []).map(({ keyword, params, instancePath }) => ({
          field: instancePath.split('/')[1] ?? (params.missingProperty as string | undefined),
          message: validationMessage(keyword, params),
        }));
}

export function parseInput(value: Json, field: Field): Json {
  if (typeof value === 'object') return typeOf(field).parseStructure?.(value) ?? null;
  const isNewName = field.addMissing && typeof value === 'string';
  if (isNewName && /^\d+$/.test(value))
    throw new InvalidValueError('编号应是数字而不是文字“{value}”', { value });
  return typeOf(isNewName ? { type: 'text' } : field).parse(value, field);
}
