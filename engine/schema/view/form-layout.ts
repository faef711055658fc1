/** Groups a form's entries into steps and sections. */
import { canSee } from '../access.ts';
import type { Form, FormItem } from '../model.ts';
import { kindView, titleWithUnit, type ViewContext } from './value-view.ts';
import type { FormItemView, StepView } from './views.ts';

/** A form with more entries than this, and no steps of its own, shows each of its sections as a step. */
const MAX_ITEMS_WITHOUT_STEPS = 20;

/** Splits the items before each one that has the key. */
function splitAt(items: FormItem[], key: 'step' | 'section'): FormItem[][] {
  const groups: FormItem[][] = [];
  for (const item of items) {
    if (groups.length === 0 || item[key] !== undefined) groups.push([]);
    groups.at(-1)?.push(item);
  }
  return groups;
}

export function itemViews(items: FormItem[], { caller, t }: ViewContext): FormItemView[] {
  return items
    .filter(({ field }) => canSee(field, caller))
    .map(({ field, title }) => ({
      name: field.name,
      title: titleWithUnit(title, field.unit, t),
      result: field.origin.kind === 'formula' ? kindView(field, t) : undefined,
    }));
}

/** Leaves out the sections and steps in which the caller sees nothing. A plain form is one step with one section. */
export function stepViews({ layout }: Form, context: ViewContext): StepView[] {
  const { t } = context;
  const isLong = layout.length > MAX_ITEMS_WITHOUT_STEPS && !layout.some(({ step }) => step);
  const items = isLong ? layout.map(({ section, ...item }) => ({ ...item, step: section })) : layout;
  return splitAt(items, 'step')
    .map((step) => ({
      title: t(step[0]?.step ?? '基本信息'),
      sections: splitAt(step, 'section')
        .map((section) => ({
          title: section[0]?.section && t(section[0].section),
          items: itemViews(section, context),
        }))
        .filter((section) => section.items.length > 0),
    }))
    .filter(({ sections }) => sections.length > 0);
}
