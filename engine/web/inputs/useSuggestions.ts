import type { SelectProps } from 'antd';
import { map, uniq } from 'lodash-es';
import { useState } from 'react';
import type { InputView } from '../../schema/view/views.ts';
import { useChoiceSearch } from './useChoiceSearch.ts';

type SuggestionProps = Pick<SelectProps, 'onPopupScroll'> & {
  options: { value: string }[];
  filterOption: (typed: string, option?: { value: string }) => boolean;
  onSearch: (typed: string) => void;
  onSelect: () => void;
  onFocus: () => void;
  onBlur: () => void;
};

/** The props of an input that takes any text, and suggests the field's `suggests` and the labels of its dropdown. */
export function useSuggestions({ suggests = [], dropdown }: InputView): SuggestionProps {
  const [search, setSearch] = useState('');
  const [hasFocus, setFocus] = useState(false);
  const { choices, onPopupScroll } = useChoiceSearch(dropdown, search, hasFocus);
  const found = map(choices, 'label');
  return {
    options: uniq([...suggests, ...found]).map((value) => ({ value })),
    filterOption: (typed, { value } = { value: '' }) =>
      found.includes(value) || value.toLowerCase().includes(typed.toLowerCase()),
    onPopupScroll,
    onSearch: setSearch,
    onSelect: () => setSearch(''),
    onFocus: () => setFocus(true),
    onBlur() {
      setFocus(false);
      setSearch('');
    },
  };
}
