import { compact, find } from 'lodash-es';
import { type PickerPage, VALUES } from '../../schema/picker-protocol.ts';
import { withParams } from '../../schema/url.ts';
import type { InputView } from '../../schema/view/views.ts';
import { useGet } from '../useRequest.ts';
import { buildChoices, type Choice, fallbackChoice } from './useChoices.ts';

/** Returns a function that labels the input's chosen values. It asks the server for those that are not `known`. */
export function useChosenLabels(
  input: Pick<InputView, 'type' | 'dropdown' | 'current'>,
  values: string[],
  known: Choice[] = [],
): (value: string) => string {
  const { dropdown, current } = input;
  const labelled = compact([...known, current]);
  const unknown = values.filter((value) => !find(labelled, { value }));
  const { data, loading } = useGet<Pick<PickerPage, 'list'>>(
    dropdown && unknown.length > 0 ? withParams(dropdown.url, { [VALUES]: unknown }) : undefined,
  );
  const choices = [...labelled, ...(dropdown && data ? buildChoices(data.list, dropdown) : [])];
  return (value) => find(choices, { value })?.label ?? (loading ? '…' : fallbackChoice(value, input).label);
}
