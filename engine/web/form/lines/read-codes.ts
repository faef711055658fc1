/** Turns scanned or pasted texts into the values of a column. */
import { InvalidValueError } from '../../../schema/field-types/field-type.ts';
import { parseOperand } from '../../../schema/field-types/index.ts';
import type { FormInputView } from '../../../schema/view/views.ts';
import type { Api } from '../../api.ts';
import { findByCodes } from '../../inputs/picker-calls.ts';
import { t } from '../../language.ts';
import type { CellChange } from './lines.ts';

/** Whether the column takes one of its dropdown's options, which only the server can find. */
export function isLookedUp({ type, dropdown }: FormInputView): boolean {
  return type === 'ref' || dropdown?.value !== undefined;
}

function parseCode(text: string, input: FormInputView): CellChange {
  try {
    return { value: parseOperand(text, input) };
  } catch (error) {
    if (error instanceof InvalidValueError) return { value: text, problem: t(error.phrase) };
    throw error;
  }
}

/** Returns a function that reads any of these texts. A ref is found by its label or code, in the caller's scope. */
export async function readCodes(
  api: Api,
  input: FormInputView,
  texts: string[],
): Promise<(text: string) => CellChange> {
  if (!isLookedUp(input)) return (text) => parseCode(text, input);
  const { dropdown, addsMissing } = input;
  const found = dropdown && (await findByCodes(api, dropdown, texts));
  return (text) => {
    const [choice, second] = found?.get(text.trim()) ?? [];
    if (choice && !second)
      return { value: dropdown?.value ? choice.value : Number(choice.value), label: choice.label };
    if (addsMissing && !choice) return { value: text };
    const problem = choice
      ? t('有多条记录都叫“{name}”，无法确定是哪一条', { name: text })
      : t('找不到“{name}”', { name: text });
    return { value: undefined, problem };
  };
}
