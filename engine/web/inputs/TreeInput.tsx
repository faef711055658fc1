import { Cascader } from 'antd';
import { last } from 'lodash-es';
import type { ReactNode } from 'react';
import type { Scalar } from '../../schema/json.ts';
import { type InputProps, textsOf } from './input.ts';
import { missingChoice, trailTo, useChoices } from './useChoices.ts';

/** Picks a node of a tree, at any level. */
export function TreeInput({ id, input, value, onChange, disabled }: InputProps): ReactNode {
  const { choices, loading } = useChoices(input);
  const trails = textsOf(loading ? undefined : value).map((each) => {
    const trail = trailTo(each, choices).map((choice) => choice.value);
    return trail.length > 0 ? trail : [each];
  });
  const nodeOf = (trail: string[] | undefined): Scalar | undefined =>
    trail && (input.dropdown?.value ? trail.at(-1) : Number(trail.at(-1)));
  const shared = {
    id,
    disabled,
    options: choices,
    placeholder: input.placeholder,
    showSearch: true,
    changeOnSelect: true,
    expandTrigger: 'hover' as const,
    // A value that is not in the tree has no option, and its label is the raw value.
    displayRender: (labels: string[], nodes: unknown[] = []) =>
      last(nodes) ? last(labels) : labels.length > 0 && missingChoice(String(last(labels)), input).label,
  };
  return input.multiple ? (
    <Cascader
      {...shared}
      multiple
      maxTagCount="responsive"
      value={trails}
      onChange={(picked) => onChange(picked.flatMap((trail) => nodeOf(trail) ?? []))}
    />
  ) : (
    <Cascader {...shared} value={trails[0]} onChange={(picked) => onChange(nodeOf(picked))} />
  );
}
