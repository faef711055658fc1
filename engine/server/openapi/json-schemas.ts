/** The JSON Schemas of values, rows and filters. The API's document and the generated types are both made of these. */
import { compact, isEmpty, mapValues, pick } from 'lodash-es';
import { isDate, isNumber, typeOf } from '../../schema/field-types/index.ts';
import { isLongNumber } from '../../schema/field-types/number.ts';
import { acceptsManyValues, extraFieldsOf } from '../../schema/fields.ts';
import type { Entity, Field, Filter, List } from '../../schema/model.ts';
import type { Properties, Schema } from '../../schema/openapi.ts';
import type { Translate } from '../../schema/messages.ts';
import { titleWithUnit, type ViewContext } from '../../schema/view/value-view.ts';
import { withheldWhere } from '../../schema/withheld.ts';

export const TEXT: Schema = { type: 'string' };
export const INTEGER: Schema = { type: 'integer' };
export const BOOLEAN: Schema = { type: 'boolean' };

export const listOf = (items: Schema): Schema => ({ type: 'array', items });

export function oneOf(values: readonly (string | number)[]): Schema {
  return { type: typeof values[0] === 'number' ? 'integer' : 'string', enum: [...values] };
}

/** An object with these required and optional properties, and no others. */
export function objectOf(required: Properties, optional: Properties = {}): Schema {
  return {
    type: 'object',
    properties: { ...required, ...optional, ...required },
    ...(!isEmpty(required) && { required: Object.keys(required) }),
    additionalProperties: false,
  };
}

export function orNull(schema: Schema): Schema {
  const { type, enum: values } = schema;
  return {
    ...schema,
    ...(type && { type: [type, 'null'].flat() }),
    ...(values && { enum: [...values, null] }),
  };
}

/**
 * A form's limits do not apply to what is read. A sum can exceed them, and so can a row that was saved before they were
 * set.
 */
function withoutLimits({ items, properties, ...schema }: Schema): Schema {
  return {
    ...pick(schema, 'type', 'pattern', 'required'),
    ...(schema.enum && oneOf(schema.enum as (string | number)[])),
    ...(items && { items: withoutLimits(items) }),
    ...(properties && { properties: mapValues(properties, withoutLimits) }),
  };
}

export function plainSchema(field: Field): Schema {
  // A list is taken as an array too, and a long number as a number, but both are always sent as text.
  if (field.type === 'list' || isLongNumber(field)) return TEXT;
  return withoutLimits(typeOf(field).jsonSchema(field));
}

export function describeOptions({ type, options }: Field, t: Translate): string | undefined {
  return type === 'boolean'
    ? undefined
    : options?.map(({ value, title }) => `${value} = ${t(title)}`).join(', ');
}

function valueSchema(field: Field, t: Translate): Schema {
  if (field.personal) return { ...TEXT, description: t('个人信息，已打码') };
  const one = { ...plainSchema(field), ...(field.type === 'instant' && { format: 'date-time' }) };
  if (isLongNumber(field)) return { ...one, format: 'decimal' };
  if (field.origin.kind === 'formula' && isNumber(field))
    return { type: [String(one.type), 'string'], description: t('由公式算出；超过 15 位时是文本') };
  return {
    ...(field.isMultiValued || field.type === 'tags' ? listOf(one) : one),
    description: describeOptions(field, t),
  };
}

/** A column, or a field that a row has without showing it. */
export type Member = Pick<Field, 'name' | 'title' | 'unit'> & { field: Field };

export const memberOf = (field: Field): Member => ({ ...pick(field, 'name', 'title', 'unit'), field });

/** Every value is nullable, unless `isNeverNull` is true for its field. */
export function propertiesOf(
  members: Member[],
  t: Translate,
  isNeverNull: (field: Field) => boolean,
): Properties {
  const entries = members.map(({ name, title, unit, field }) => {
    const schema = { title: titleWithUnit(title, unit, t), ...valueSchema(field, t) };
    return [name, field.origin.kind === 'ordinal' || isNeverNull(field) ? schema : orNull(schema)] as const;
  });
  return Object.fromEntries(entries);
}

/** Whether the column is NOT NULL and its value is not hidden from the caller. */
function isAlwaysPresent(field: Field, entity: Entity, { caller }: ViewContext): boolean {
  const isRequired = field.origin.kind === 'column' && field.required === true && !field.isRequiredByPatch;
  return field === entity.id || (isRequired && entity.table !== '' && !withheldWhere(entity, caller, field));
}

/** `list` has been narrowed to what the caller may see. The fields of its filters come with `ExtraFields`. */
export function rowSchema(
  { entity, columns, filters }: Pick<List, 'entity' | 'filters'> & { columns: Member[] },
  context: ViewContext,
  more: Properties = {},
): Schema {
  const properties = (members: Member[]): Properties =>
    propertiesOf(members, context.t, (field) => isAlwaysPresent(field, entity, context));
  const extras = properties(extraFieldsOf(filters).map(memberOf));
  return objectOf(
    { id: INTEGER, ...properties(columns), ...more },
    mapValues(extras, (schema) => ({
      ...schema,
      description: compact(['(ExtraFields)', schema.description]).join(' '),
    })),
  );
}

function describeOperator({ op }: Filter, end: number, t: Translate): string | undefined {
  if (op === 'range') return end === 0 ? t('不小于此值') : t('不大于此值');
  return { eq: undefined, in: t('是其中之一'), contains: t('包含此值'), under: t('此节点及其下级') }[op];
}

/** The schema of each filter parameter. A date has no pattern here, since a filter also takes a whole month or day. */
export function filterProperties(filters: Filter[], t: Translate): Properties {
  const entries = filters.flatMap((filter) => {
    const { field, params, title } = filter;
    const one = isDate(field) ? TEXT : plainSchema(field);
    return params.map((name, end) => {
      const notes = compact([describeOperator(filter, end, t), describeOptions(field, t)]);
      const words = {
        title: titleWithUnit(title, field.unit, t),
        description: notes.join('; ') || undefined,
      };
      return [name, { ...words, ...(acceptsManyValues(filter) ? listOf(one) : one) }] as const;
    });
  });
  return Object.fromEntries(entries);
}
