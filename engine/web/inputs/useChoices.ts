import { compact } from 'lodash-es';
import type { Row } from '../../schema/json.ts';
import type { DropdownView, InputView } from '../../schema/view/views.ts';
import { t } from '../language.ts';
import { useGet } from '../useRequest.ts';

export interface Choice {
  value: string;
  label: string;
  children?: Choice[];
}

export const NOTE_SEPARATOR = ' · ';

function formatChoiceLabel(row: Row, { label, notes = [] }: DropdownView): string {
  return [row[label], ...compact(notes.map((note) => row[note]))].map(String).join(NOTE_SEPARATOR);
}

export function buildChoices(rows: Row[], dropdown: DropdownView): Choice[] {
  return rows.map((row) => ({
    value: String(row[dropdown.value ?? 'id']),
    label: formatChoiceLabel(row, dropdown),
    children: Array.isArray(row.children) ? buildChoices(row.children as Row[], dropdown) : undefined,
  }));
}

/** All of a dropdown's options at once, as a tree needs them. A dropdown that fails to load is empty. */
export function useChoices({ dropdown }: Pick<InputView, 'dropdown'>): {
  choices: Choice[];
  loading: boolean;
} {
  const { data = [], loading } = useGet<Row[]>(dropdown?.url);
  return { choices: dropdown ? buildChoices(data, dropdown) : [], loading };
}

/** The choice shown for a value that is not among the options. A raw id would mean nothing to the user. */
export function fallbackChoice(
  value: string,
  { type, current }: Pick<InputView, 'type' | 'current'>,
): Choice {
  if (current?.value === value) return current;
  return { value, label: type === 'ref' ? t('（不在可选范围内）') : value };
}

/** The choices from a root down to the one with this value; empty if there is none. */
export function findChoicePath(value: string, choices: Choice[]): Choice[] {
  for (const choice of choices) {
    const below = choice.value === value ? [] : findChoicePath(value, choice.children ?? []);
    if (choice.value === value || below.length > 0) return [choice, ...below];
  }
  return [];
}
