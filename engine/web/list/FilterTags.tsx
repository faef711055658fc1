import { Tag } from 'antd';
import { omit } from 'lodash-es';
import type { ReactNode } from 'react';
import type { FilterView } from '../../schema/view/views.ts';
import { useChosenLabels } from '../inputs/useChosenLabels.ts';
import { t } from '../language.ts';
import type { FilterValues } from './list-query.ts';

interface Props {
  values: FilterValues;
  /** Without it, the tags cannot be closed. */
  onChange?: (values: FilterValues) => void;
}

function FilterTag({ filter, values, onChange }: Props & { filter: FilterView }): ReactNode {
  const isPicked = filter.type === 'ref' || filter.dropdown?.value;
  const labelOf = useChosenLabels(
    filter,
    isPicked ? filter.params.flatMap((param) => values[param] ?? []) : [],
    filter.options?.map(({ value, title }) => ({ value: String(value), label: title })),
  );
  const message = filter.params.map((param) => values[param]?.map(labelOf).join(', ') ?? '…').join(' ~ ');
  return (
    <Tag closable={onChange !== undefined} onClose={() => onChange?.(omit(values, filter.params))}>
      {t('{title}：{message}', { title: filter.title, message })}
    </Tag>
  );
}

/** Shows the applied filters that are not in the bar, so that the user can see everything that restricts the rows. */
export function FilterTags({ filters, ...props }: Props & { filters: FilterView[] }): ReactNode {
  const hiddenFilters = filters.filter(
    ({ place, locked, params }) =>
      (place !== 'bar' || locked) && params.some((param) => param in props.values),
  );
  return (
    hiddenFilters.length > 0 && (
      <div className="filter-tags">
        {hiddenFilters.map((filter) => (
          <FilterTag key={filter.name} filter={filter} {...props} />
        ))}
      </div>
    )
  );
}
