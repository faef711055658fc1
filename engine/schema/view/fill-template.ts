import { canSee } from '../access.ts';
import type { Caller } from '../caller.ts';
import { displayValue } from '../field-types/index.ts';
import type { Values } from '../json.ts';
import type { Translate } from '../messages.ts';
import type { Field } from '../model.ts';
import { fillPlaceholders } from '../protocol.ts';
import type { TextTemplate } from '../text-template.ts';

/** The fields to read for a caller. The placeholders of the others stay empty. */
export function visibleFieldsOf({ fields }: TextTemplate, caller: Caller): Field[] {
  return fields.filter((field) => canSee(field, caller));
}

/**
 * The text in the reader's language, with each value as a list would show it. `row` must have been read as that reader,
 * so that its values are masked. The result is plain text, and braces inside a value are left alone.
 */
export function fillTemplate({ text, fields }: TextTemplate, row: Values, t: Translate): string {
  return fillPlaceholders(t(text), (name) => {
    const field = fields.find((each) => each.name === name);
    const options = field?.options?.map((option) => ({ ...option, title: t(option.title) }));
    return field && displayValue(row[name], { ...field, options });
  });
}
