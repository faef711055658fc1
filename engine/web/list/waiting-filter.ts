import { BOOLEAN_OPTIONS } from '../../schema/field-types/choice.ts';
import { WAITING } from '../../schema/protocol.ts';
import type { FilterView, PageView } from '../../schema/view/views.ts';
import { t } from '../language.ts';

/** Adds the "waiting for me" filter to a page that has such rows. The server decides which rows match it. */
export function addWaitingFilter(page: PageView): PageView {
  if (!page.hasWaiting) return page;
  const options = BOOLEAN_OPTIONS.map(({ value, title }) => ({ value, title: t(title) }));
  const waiting: FilterView = {
    name: WAITING,
    field: WAITING,
    params: [WAITING],
    title: t('待我办理'),
    type: 'boolean',
    options,
    op: 'eq',
    place: 'bar',
    dependsOn: [],
    disabledBy: [],
    variants: [],
  };
  return { ...page, filters: [...page.filters, waiting] };
}
