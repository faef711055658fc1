import { Select } from 'antd';
import { compact, find } from 'lodash-es';
import { type KeyboardEvent, type ReactNode, useRef, useState } from 'react';
import type { Scalar } from '../../schema/json.ts';
import type { DropdownView, InputView } from '../../schema/view/views.ts';
import { type Api, useApi } from '../api.ts';
import { t } from '../language.ts';
import { type InputProps, toStrings } from './input.ts';
import { findByCodes, searchChoices } from './picker-calls.ts';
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

/** The one option that has this code, or else the only one that a search finds. */
async function findOnlyChoice(api: Api, dropdown: DropdownView, text: string): Promise<Choice | undefined> {
  const exact = (await findByCodes(api, dropdown, [text])).get(text) ?? [];
  const [only, other] = exact.length > 0 ? exact : (await searchChoices(api, dropdown, { text })).choices;
  return other ? undefined : only;
}

/** Picks from a dropdown, which the server searches and pages. */
export function PickerInput({ id, input, value, onChange, disabled, ariaLabel }: InputProps): ReactNode {
  const { dropdown, multiple, addsMissing } = input;
  const api = useApi();
  const [search, setSearch] = useState('');
  const [isOpen, setOpen] = useState(false);
  const [picked, setPicked] = useState<Choice[]>([]);
  const latestSearch = useRef(search);
  const { choices, isPending, isFetching, error, onPopupScroll } = useChoiceSearch(dropdown, search, isOpen);
  const typed = addsMissing && typeof value === 'string' ? typedChoice(value) : undefined;
  const keys = typed ? [typed.value] : toStrings(value);
  const text = search.trim();
  const options = addsMissing && !isPending ? withTypedName(choices, text || (typed?.label ?? '')) : choices;
  const known = compact([...options, ...picked, typed]);
  const labelOf = useChosenLabels(input, keys, known);

  const changeSearch = (next: string): void => {
    latestSearch.current = next;
    setSearch(next);
  };
  const choose = (chosen: Choice[]): void => {
    changeSearch('');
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
  // A barcode gun presses Enter before the search has answered.
  const chooseOnEarlyEnter = async ({ key, nativeEvent }: KeyboardEvent): Promise<void> => {
    if (key !== 'Enter' || nativeEvent.isComposing || !dropdown || !text || !isPending) return;
    // The list shows the search's own failure.
    const only = await findOnlyChoice(api, dropdown, text).catch(() => undefined);
    if (!only || latestSearch.current !== search) return;
    choose(multiple ? [...choicesOf(keys.filter((each) => each !== only.value)), only] : [only]);
    setOpen(false);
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
      onSearch={changeSearch}
      onPopupScroll={onPopupScroll}
      onInputKeyDown={(event) => void chooseOnEarlyEnter(event)}
      onBlur={commitTypedName}
      onChange={(chosen) => choose(choicesOf(toStrings(chosen)))}
    />
  );
}
