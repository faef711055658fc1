/** The values that a new row starts with. */
import { storedFields } from '../../schema/fields.ts';
import type { Scalar, Values } from '../../schema/json.ts';
import type { CallerDefault, Default, Entity, Field } from '../../schema/model.ts';
import { PUBLIC, type Caller } from '../../schema/caller.ts';
import { spanFor } from '../query/sql/comparison.ts';
import type { Context } from '../runtime.ts';

/** How much of an instant's text each type of date keeps. */
const DATE_LENGTHS: Partial<Record<Field['type'], number>> = { month: 7, day: 10 };

function callerValue(
  { caller: part, kinds }: CallerDefault,
  { kind, accountId, login, name, unit }: Caller,
): Scalar | undefined {
  if (kind === PUBLIC) return undefined;
  if (part !== 'organisation') return { account: accountId, login, name }[part];
  if (!kinds) return unit?.name;
  return kinds.includes(kind) ? unit?.id : undefined;
}

/** What a default means for this caller at this time. It is undefined if the caller has no such account or organisation. */
export function resolveDefault(
  preset: Default | undefined,
  field: Field,
  context: Context,
): Scalar | undefined {
  if (typeof preset !== 'object') return preset;
  if ('caller' in preset) return callerValue(preset, context.caller);
  return spanFor(preset.date, field, context).from.slice(0, DATE_LENGTHS[field.type]);
}

/** The default values of a new row. */
export function defaultsOf(entity: Entity, context: Context): Values {
  return Object.fromEntries(
    storedFields(entity).map((field) => [field.name, resolveDefault(field.default, field, context) ?? null]),
  );
}
