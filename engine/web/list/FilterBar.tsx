import { App, Button } from 'antd';
import { isEmpty, isEqual, pick } from 'lodash-es';
import { memo, type ReactNode, useState } from 'react';
import type { PageView } from '../../schema/view/views.ts';
import { t } from '../language.ts';
import { AdvancedQuery } from './AdvancedQuery.tsx';
import { FilterField } from './FilterField.tsx';
import { FilterTags } from './FilterTags.tsx';
import { omitEmptyFilters, type FilterValues, initialQuery } from './list-query.ts';
import { SearchForm } from './SearchForm.tsx';
import type { ListState } from './useList.ts';

interface Props {
  page: PageView;
  filters: FilterValues;
  dispatch: ListState['dispatch'];
}

interface FilterDraft {
  appliedKey: string;
  values: FilterValues;
  /** The last submitted values. By the time they are applied, a scanner may already be typing the next code. */
  searched?: FilterValues;
}

/** Memoised, so that paging and sorting do not render the inputs again. */
export const FilterBar = memo(Bar, isEqual);

function Bar({ page, filters: applied, dispatch }: Props): ReactNode {
  const { filters } = page;
  const inBar = filters.filter(({ place }) => place === 'bar');
  const { message } = App.useApp();
  const [isAdvancedOpen, setAdvancedOpen] = useState(false);
  // Typed values are kept until the applied filters change, for example on Back.
  const appliedKey = JSON.stringify(applied);
  const [draft, setDraft] = useState<FilterDraft>({ appliedKey, values: applied });
  if (draft.appliedKey !== appliedKey)
    setDraft({ appliedKey, values: isEqual(applied, draft.searched) ? draft.values : applied });
  const setValues = (values: FilterValues): void => setDraft({ ...draft, values });

  const search = (values: FilterValues): void => {
    setDraft({ appliedKey, values, searched: omitEmptyFilters(values) });
    setAdvancedOpen(false);
    dispatch({ type: 'search', filters: values });
  };
  const searchFromBar = (): void => {
    if (!page.requireFilter) return search(draft.values);
    // On a page that requires a filter, the bar searches on its own. Filters left by the advanced dialog could hide the
    // row that the user is looking up.
    const barValues = omitEmptyFilters(
      pick(
        draft.values,
        inBar.flatMap(({ params }) => params),
      ),
    );
    if (isEmpty(barValues)) void message.error(t('请至少输入一个查询条件'));
    else search(barValues);
  };
  const reset = (): void => {
    setValues(initialQuery(page).filters);
    dispatch({ type: 'reset' });
  };

  return (
    <section className="panel">
      <SearchForm className="filter-bar" onSearch={searchFromBar}>
        {inBar.map((filter) => (
          <FilterField
            key={filter.name}
            filter={filter}
            filters={filters}
            values={draft.values}
            onChange={filter.immediate ? search : setValues}
          />
        ))}
        <div className="buttons">
          <Button type="primary" htmlType="submit">
            {t('查询')}
          </Button>
          <Button onClick={reset}>{t('重置')}</Button>
          {filters.some(({ place }) => place === 'advanced') && (
            <Button onClick={() => setAdvancedOpen(true)}>{t('高级查询')}</Button>
          )}
        </div>
      </SearchForm>
      <FilterTags filters={filters} values={applied} onChange={search} />
      {isAdvancedOpen && (
        <AdvancedQuery
          filters={filters}
          current={draft.values}
          onSearch={search}
          onClose={() => setAdvancedOpen(false)}
        />
      )}
    </section>
  );
}
