import { Button } from 'antd';
import { isEqual, sortBy } from 'lodash-es';
import { type ReactNode, useId, useState } from 'react';
import type { FilterView } from '../../schema/view/views.ts';
import { Dialog } from '../Dialog.tsx';
import { t } from '../language.ts';
import { useConfirmedClose } from '../unsaved-input.ts';
import { FilterField } from './FilterField.tsx';
import { defaultFilterValues, type FilterValues } from './list-query.ts';
import { SearchForm } from './SearchForm.tsx';

interface Props {
  filters: FilterView[];
  current: FilterValues;
  onSearch: (values: FilterValues) => void;
  onClose: () => void;
}

/** A dialog with all the filters. It starts from their defaults, unless an advanced filter is already applied. */
export function AdvancedQuery({ filters, current, onSearch, onClose }: Props): ReactNode {
  const id = useId();
  const defaults = defaultFilterValues(filters, 'advanced');
  const isApplied = filters.some(
    ({ place, params }) => place === 'advanced' && params.some((param) => param in current),
  );
  const initial = isApplied ? current : { ...defaults, ...current };
  const [values, setValues] = useState(initial);
  const cancel = useConfirmedClose(!isEqual(values, initial), onClose);
  // Every filter is visible here, so a default that the user has cleared must not restrict another filter's options.
  const offered = sortBy(filters, ({ op }) => op === 'range')
    .filter(({ place }) => place !== 'nowhere')
    .map((filter): FilterView => ({ ...filter, place: 'advanced' }));
  const footer = [
    <Button key="reset" onClick={() => setValues({ ...defaultFilterValues(filters, 'bar'), ...defaults })}>
      {t('重置')}
    </Button>,
    <Button key="search" type="primary" htmlType="submit" form={id}>
      {t('查询')}
    </Button>,
  ];
  return (
    <Dialog title={t('高级查询')} width={900} footer={footer} onCancel={cancel}>
      <SearchForm id={id} className="advanced-query" onSearch={() => onSearch(values)}>
        {offered.map((filter) => (
          <FilterField
            key={filter.name}
            filter={filter}
            filters={filters}
            values={values}
            onChange={setValues}
          />
        ))}
      </SearchForm>
    </Dialog>
  );
}
