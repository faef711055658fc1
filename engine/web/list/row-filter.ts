import { ONLY_ROW } from '../../schema/protocol.ts';
import type { FilterView, PageView } from '../../schema/view/views.ts';
import { t } from '../language.ts';

/** For a link to one row: its id becomes a filter that the user can remove, and no filter's default hides the row. */
export function addRowFilter(page: PageView): PageView {
  const row: FilterView = {
    name: ONLY_ROW,
    field: 'id',
    params: [ONLY_ROW],
    title: t('记录编号'),
    type: 'id',
    op: 'eq',
    place: 'advanced',
    dependsOn: [],
    disabledBy: [],
    variants: [],
  };
  const filters = page.filters.map((filter) =>
    filter.place === 'bar' && !filter.locked ? { ...filter, default: undefined } : filter,
  );
  return { ...page, filters: [...filters, row] };
}
