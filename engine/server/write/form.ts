import { canSee, mask } from '../../schema/access.ts';
import type { Caller } from '../../schema/caller.ts';
import { isEmpty, type Json, type Row, type Scalar, type Values } from '../../schema/json.ts';
import type { Field, Form, Input, LineTable, WriteAction } from '../../schema/model.ts';
import { BULK_LIMITS } from '../../schema/protocol.ts';
import { ownValue, type ViewContext } from '../../schema/view/value-view.ts';
import type { Context } from '../runtime.ts';
import { resolveDefault } from './defaults.ts';
import type { StoredRow } from './stored-rows.ts';

export function visibleInputs({ inputs }: Form, caller: Caller): Input[] {
  return inputs.filter(({ field }) => canSee(field, caller));
}

export function visibleTables({ tables }: Form, caller: Caller): LineTable[] {
  return tables.filter(({ field }) => canSee(field, caller));
}

/** The caller's own unit or region, if the field defaults to it or is locked to it. */
export function ownUnitValue(field: Field, context: ViewContext): Scalar | undefined {
  return field.own?.[context.caller.kind] && ownValue(field, context);
}

/**
 * The row whose values fill the form. A transition's form starts empty unless it is `prefilled`, since the reason given
 * for the last transition does not apply to this one.
 */
export function prefillRow(
  action: WriteAction | undefined,
  stored: StoredRow | undefined,
): StoredRow | undefined {
  return action?.transition && !action.transition.prefilled ? undefined : stored;
}

/** A translated text is edited in the reader's language. If it comes back unchanged, its source text stays. */
function editedValue(row: Row, field: Field, { t }: ViewContext): Json | undefined {
  const value = shownValue(row, field);
  return field.translated && typeof value === 'string' ? t(value) : value;
}

export function initialFormValues(inputs: Input[], context: Context, edited?: StoredRow): Values {
  return Object.fromEntries(
    inputs.map(({ field, default: preset }) => [
      field.name,
      edited
        ? editedValue(edited.row, field, context)
        : (ownUnitValue(field, context) ?? resolveDefault(preset, field, context)),
    ]),
  );
}

/** A stored value as its form shows it. */
export function shownValue(row: Row, { name, personal }: Field): Json | undefined {
  const value = row[name];
  return isEmpty(value) ? undefined : personal ? mask(String(value), personal) : value;
}

/** Turns a code input into one that takes several codes, one on each line. */
export function asMultilineInput(input: Input): Input {
  const maxLength = BULK_LIMITS.together * 100;
  return {
    ...input,
    field: { ...input.field, type: 'text', multiline: true, maxLength, help: '可以填多个，每行一个' },
  };
}
