import { InvalidValueError } from '../field-types/field-type.ts';
import { parseOperand, typeOf } from '../field-types/index.ts';
import type { Scalar } from '../json.ts';
import type { SourceLocation } from '../load/source-location.ts';
import type { Field } from '../model.ts';

const EXAMPLES: Partial<Record<Field['type'], string>> = {
  month: '"2024-03"',
  day: '"2024-03-15"',
  instant: '"2024-03-15"',
  decimal: '12.5',
};

function parseOrFail(field: Field, location: SourceLocation, read: () => Scalar): Scalar {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof InvalidValueError)) throw error;
    const values = field.options?.map(({ value }) => value).join(', ');
    const fix = values ? `Use one of: ${values}.` : `Write it like ${EXAMPLES[field.type] ?? 12}.`;
    return location.fail(`The value does not fit "${field.name}", which is of type ${field.type}. ${fix}`);
  }
}

/** A value in a schema that will be stored in the field. */
export function linkValue(value: Scalar, field: Field, location: SourceLocation): Scalar {
  const parsed = parseOrFail(field, location, () => typeOf(field).parse(value, field));
  const { minimum = -Infinity, maximum = Infinity } = typeOf(field).jsonSchema(field) as Record<
    string,
    number
  >;
  if (Number(parsed) < minimum || Number(parsed) > maximum)
    location.fail(`"${field.name}" takes values from ${minimum} to ${maximum}.`);
  return parsed;
}

/** A value in a schema that the field will be compared with. */
export function linkOperand(value: Scalar, field: Field, location: SourceLocation): Scalar {
  return parseOrFail(field, location, () => parseOperand(value, field));
}
