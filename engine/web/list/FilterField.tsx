import { type ReactNode, useId } from 'react';
import type { FilterView } from '../../schema/view/views.ts';
import { withParams } from '../../schema/url.ts';
import { toStrings } from '../inputs/input.ts';
import { ValueInput } from '../inputs/ValueInput.tsx';
import { t } from '../language.ts';
import { changeFilter, type FilterValues } from './list-query.ts';

interface Props {
  filter: FilterView;
  /** All of the page's filters: one may depend on others. */
  filters: FilterView[];
  values: FilterValues;
  onChange: (values: FilterValues) => void;
}

/** Resolves a filter's title and options, which can depend on the values of other filters. */
function resolveFilter({ filter, filters, values }: Props): FilterView {
  // An advanced filter is not shown in the bar, but its default still restricts the bar's options.
  const valueOf = (name: string): string[] => {
    const other = filters.find((each) => each.name === name);
    return (
      values[name] ?? (other?.place === 'advanced' && filter.place === 'bar' ? toStrings(other.default) : [])
    );
  };
  const variant = filter.variants.find(({ when }) =>
    Object.entries(when).every(([name, value]) => valueOf(name)[0] === String(value)),
  );
  const { dropdown } = filter;
  const dropdownParams = filter.dependsOn
    .filter((name) => dropdown?.params.includes(name))
    .map((name) => [name, valueOf(name)] as const);
  return {
    ...filter,
    title: variant?.title ?? filter.title,
    placeholder: filter.placeholder ?? (filter.isPersonal ? t('须完整一致') : undefined),
    dropdown:
      dropdown && !variant
        ? { ...dropdown, url: withParams(dropdown.url, Object.fromEntries(dropdownParams)) }
        : undefined,
    // People filter timestamps by whole days.
    format: filter.format ?? (filter.type === 'instant' ? 'day' : undefined),
  };
}

export function FilterField(props: Props): ReactNode {
  const { filters, values, onChange } = props;
  const filter = resolveFilter(props);
  const id = useId();
  const isRange = filter.op === 'range';
  const ends = [t('{title}（起）', { title: filter.title }), t('{title}（止）', { title: filter.title })];
  return (
    <div className={`filter of-${isRange ? 'range' : filter.type}`}>
      <label htmlFor={`${id}0`}>{filter.title}</label>
      {filter.params.map((param, end) => (
        <div key={param} className="value-input">
          <ValueInput
            id={`${id}${end}`}
            ariaLabel={isRange ? ends[end] : undefined}
            input={filter}
            disabled={filter.disabledBy.some((name) => name in values)}
            value={values[param]}
            onChange={(value) => onChange(changeFilter(filters, values, param, toStrings(value)))}
          />
        </div>
      ))}
    </div>
  );
}
