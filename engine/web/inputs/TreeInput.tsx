import { Cascader } from 'antd';
import { last } from 'lodash-es';
import { type ReactNode, useState } from 'react';
import type { Scalar } from '../../schema/json.ts';
import { type InputProps, toStrings } from './input.ts';
import { type Choice, fallbackChoice, findChoicePath, useChoices } from './useChoices.ts';
import { useChoiceSearch } from './useChoiceSearch.ts';

/** Picks a node of a tree, at any level. */
export function TreeInput({ id, input, value, onChange, disabled }: InputProps): ReactNode {
  const { choices, loading } = useChoices(input);
  const [search, setSearch] = useState('');
  // The browser has every label, but only the server finds a node by its code or its initials.
  const found = new Set(
    useChoiceSearch(input.dropdown, search, search.trim() !== '').choices.map((each) => each.value),
  );
  const isMatch = (typed: string, path: Choice[]): boolean =>
    path.some((node) => found.has(node.value) || node.label.toLowerCase().includes(typed.toLowerCase()));
  const paths = toStrings(loading ? undefined : value).map((each) => {
    const path = findChoicePath(each, choices).map((choice) => choice.value);
    return path.length > 0 ? path : [each];
  });
  const valueAtPath = (path: string[] | undefined): Scalar | undefined =>
    path && (input.dropdown?.value ? path.at(-1) : Number(path.at(-1)));
  const shared = {
    id,
    disabled,
    options: choices,
    placeholder: input.placeholder,
    showSearch: { filter: isMatch },
    onSearch: setSearch,
    changeOnSelect: true,
    expandTrigger: 'hover' as const,
    // A value that is not in the tree has no option, and its label is the raw value.
    displayRender: (labels: string[], nodes: unknown[] = []) =>
      last(nodes) ? last(labels) : labels.length > 0 && fallbackChoice(String(last(labels)), input).label,
  };
  return input.multiple ? (
    <Cascader
      {...shared}
      multiple
      maxTagCount="responsive"
      value={paths}
      onChange={(picked) => onChange(picked.flatMap((path) => valueAtPath(path) ?? []))}
    />
  ) : (
    <Cascader {...shared} value={paths[0]} onChange={(picked) => onChange(valueAtPath(picked))} />
  );
}
