import { Select } from 'antd';
import { compact, find, noop, without } from 'lodash-es';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import type { Scalar } from '../../schema/json.ts';
import type { InputView } from '../../schema/view/views.ts';
import { useApi } from '../api.ts';
import { t } from '../language.ts';
import { useStableCallback } from '../useStableCallback.ts';
import { type InputProps, toStrings } from './input.ts';
import { findByCodes } from './picker-calls.ts';
import { type Choice, NOTE_SEPARATOR } from './useChoices.ts';
import { useChoiceSearch } from './useChoiceSearch.ts';
import { useChosenLabels } from './useChosenLabels.ts';

/** Marks a name that the user typed, since it could look like an id. */
const TYPED_PREFIX = 'typed:';

const typedChoice = (name: string, label = name): Choice => ({ value: TYPED_PREFIX + name, label });

function parseOptionKey(key: string, { dropdown }: InputView): Scalar {
  if (dropdown?.value) return key;
  return key.startsWith(TYPED_PREFIX) ? key.slice(TYPED_PREFIX.length) : Number(key);
}

/** Offers a name that no option has, for the server to add. */
function withTypedName(choices: Choice[], name: string): Choice[] {
  if (!name || find(choices, { label: name })) return choices;
  // Several rows have this name, and only the server can tell which is meant. The typed name comes first, so that
  // Enter does not pick one of them.
  if (choices.some(({ label }) => label.startsWith(name + NOTE_SEPARATOR)))
    return [typedChoice(name), ...choices];
  return [...choices, typedChoice(name, t('{name}（新增）', { name }))];
}

/** Picks from a dropdown, which the server searches and pages. */
export function PickerInput({ id, input, value, onChange, disabled, ariaLabel }: InputProps): ReactNode {
  const { dropdown, multiple, addsMissing } = input;
  const api = useApi();
  const [search, setSearch] = useState('');
  const [isOpen, setOpen] = useState(false);
  const [picked, setPicked] = useState<Choice[]>([]);
  const { choices, isPending, isFetching, error, onPopupScroll } = useChoiceSearch(dropdown, search, isOpen);
  const typed = addsMissing && typeof value === 'string' ? typedChoice(value) : undefined;
  const keys = typed ? [typed.value] : toStrings(value);
  const text = search.trim();
  const options = addsMissing && !isPending ? withTypedName(choices, text || (typed?.label ?? '')) : choices;
  const known = compact([...options, ...picked, typed]);
  const labelOf = useChosenLabels(input, keys, known);

  const choose = (chosen: Choice[]): void => {
    setSearch('');
    setPicked(chosen);
    const values = chosen.map((choice) => parseOptionKey(choice.value, input));
    if (multiple) onChange(values);
    else onChange(values[0], chosen[0]?.label);
  };
  const choicesOf = (chosen: string[]): Choice[] =>
    chosen.map((key) => ({ value: key, label: labelOf(key) }));
  const commitTypedName = (): void => {
    if (addsMissing && text) choose([find(choices, { label: text }) ?? typedChoice(text)]);
  };
  // Only an exact match counts, since an unknown code may be a part of another row's.
  const chooseScanned = useStableCallback((scanned: string, [match, other]: Choice[] = []): void => {
    const choice = (!other && match) || (addsMissing && typedChoice(scanned));
    if (!choice || (text && text !== scanned)) return;
    choose(multiple ? [...choicesOf(without(keys, choice.value)), choice] : [choice]);
    setOpen(false);
  });
  // A barcode gun presses Enter before the search has answered.
  const handleEarlyEnter = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || event.nativeEvent.isComposing || !dropdown || !text || !isPending) return;
    // The select would close its empty list, and forget the text.
    event.stopPropagation();
    event.preventDefault();
    // If this call fails then so does the search, whose error the list shows.
    findByCodes(api, dropdown, [text]).then((found) => chooseScanned(text, found.get(text)), noop);
  };
  return (
    <Select<string | string[]>
      id={id}
      aria-label={ariaLabel}
      allowClear
      showSearch
      filterOption={false}
      popupMatchSelectWidth={false}
      mode={multiple ? 'multiple' : undefined}
      maxTagCount="responsive"
      placeholder={input.placeholder}
      disabled={disabled}
      loading={isFetching}
      options={options.map((choice) => ({ value: choice.value, label: choice.label }))}
      notFoundContent={isPending ? t('正在查找…') : error?.message}
      labelRender={({ value: key }) => labelOf(String(key))}
      value={multiple ? keys : keys[0]}
      open={isOpen}
      onOpenChange={setOpen}
      searchValue={search}
      onSearch={setSearch}
      onPopupScroll={onPopupScroll}
      onInputKeyDown={handleEarlyEnter}
      onBlur={commitTypedName}
      onChange={(chosen) => choose(choicesOf(toStrings(chosen)))}
    />
  );
}
