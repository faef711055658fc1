import { BOOLEAN_OPTIONS } from '../../schema/field-types/choice.ts';
import { WAITING } from '../../schema/protocol.ts';
import type { FilterView, PageView } from '../../schema/view/views.ts';
import { t } from '../language.ts';

/** A page whose rows can wait for the user gets one more filter, which only the server can work out. */
export function withWaiting(page: PageView): PageView {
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
