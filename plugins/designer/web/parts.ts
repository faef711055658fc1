/** What each part of a page offers: its entries' titles, the choices in its form, and what can be added. */
import { filter, find, lowerFirst } from 'lodash-es';
import { type AvailableAction, type Choice, type FieldChoice, t, VALUE_TITLES } from 'qiping/web';
import type { Part, PartProps } from './EntryList.tsx';
import {
  changedMeasure,
  groupsOf,
  MEASURES,
  objectAt,
  unusedName,
  withEntry,
  withFilter,
  withMeasure,
} from './page-edits.ts';

export type PartFactory = (props: PartProps) => Part;

const isNumber = ({ type }: FieldChoice): boolean => type === 'integer' || type === 'decimal';
const isDate = (field?: FieldChoice): boolean => ['month', 'day', 'instant'].includes(field?.type ?? '');
const toChoices = (fields: Choice[]): Choice[] => fields.map(({ value, label }) => ({ value, label }));

function measuresOf({ page }: PartProps): Choice[] {
  return Object.keys(objectAt(page, MEASURES)).map((value) => ({
    value,
    label: String(objectAt(page, `${MEASURES}.${value}`).title ?? value),
  }));
}

/** A report shows only its groups and its measures. */
function columnChoices(props: PartProps): Choice[] {
  const { design, page } = props;
  if (page.kind !== 'report') return toChoices(design.fields);
  const names = ['ordinalNum', ...groupsOf(page)];
  return [...toChoices(design.fields.filter(({ value }) => names.includes(value))), ...measuresOf(props)];
}

export function pageChoices(props: PartProps): ReturnType<Part['choicesFor']> {
  const { design, page } = props;
  const isReport = page.kind === 'report';
  return {
    section: design.sections,
    'sort.field': isReport
      ? columnChoices(props)
      : toChoices(design.fields.filter(({ operators }) => operators.length > 0)),
    'source.groupBy': isReport && toChoices(filter(design.fields, 'canGroup')),
    pivot: isReport && toChoices(design.fields.filter(({ value }) => groupsOf(page).includes(value))),
    drill: isReport && design.lists,
    ...(!isReport && { 'source.buckets': false, 'source.emptyPeriods': false, chart: false }),
  };
}

export function columnsPart(props: PartProps): Part {
  const { design, page } = props;
  const all = [...measuresOf(props), ...design.fields];
  return {
    path: 'columns',
    form: 'column',
    titleOf: (name, { field = name }) => all.find(({ value }) => value === field)?.label,
    choicesFor: (name, { field = name }) =>
      isDate(find(design.fields, { value: String(field) }))
        ? { blankZero: false, unit: false }
        : { format: false },
    adding: {
      label: t('添加列'),
      options: columnChoices(props).filter(({ value }) => !(value in objectAt(page, 'columns'))),
      add: (name) => withEntry(page, 'columns', name, {}),
    },
  };
}

export function filtersPart({ design: { fields }, page }: PartProps): Part {
  const fieldOf = (value: unknown): FieldChoice | undefined => find(fields, { value: String(value) });
  return {
    path: 'filters',
    form: 'filter',
    titleOf: (name, { field = lowerFirst(name) }) => fieldOf(field)?.label,
    choicesFor: (name, { field = lowerFirst(name) }) => ({
      op: fieldOf(field)?.operators.map((value) => ({ value, label: t(VALUE_TITLES[value] ?? value) })),
      ...(!isDate(fieldOf(field)) && { format: false }),
    }),
    adding: {
      label: t('添加查询条件'),
      options: toChoices(fields.filter(({ operators }) => operators.length > 0)),
      add: (name) => withFilter(page, fieldOf(name) as FieldChoice),
    },
  };
}

export function measuresPart(props: PartProps): Part {
  const { design, page } = props;
  const fields = design.fields.filter(({ operators }) => operators.length > 0);
  const numbers = toChoices(fields.filter(isNumber));
  const ordered = toChoices(fields.filter((field) => isNumber(field) || isDate(field)));
  const measures = measuresOf(props);
  const add = (picked: string): ReturnType<Part['adding']['add']> => {
    const field = find(numbers, { value: picked });
    const name = unusedName(page, MEASURES, field ? `${picked}Sum` : 'rowCount');
    return withMeasure(
      page,
      name,
      field ? { title: field.label, sum: picked } : { title: t('数量'), count: '*' },
    );
  };
  return {
    path: MEASURES,
    form: 'measure',
    titleOf: (name) => name,
    change: changedMeasure,
    choicesFor(name) {
      const earlier = measures.slice(
        0,
        measures.findIndex(({ value }) => value === name),
      );
      const count = [{ value: '*', label: t('全部记录') }, ...toChoices(fields)];
      return {
        count,
        distinct: toChoices(fields),
        sum: numbers,
        average: numbers,
        min: ordered,
        max: ordered,
        share: earlier,
        ratio: earlier,
      };
    },
    adding: { label: t('添加统计项'), options: [{ value: '*', label: t('计数') }, ...numbers], add },
  };
}

export function actionsPart({ draft, page }: PartProps, place: AvailableAction['place']): Part {
  const offers = filter(draft.offers, { place });
  const unused = offers.filter(({ name }) => !(name in objectAt(page, place)));
  const link = place === 'rowActions' ? [{ value: '/', label: t('本站链接') }] : [];
  return {
    path: place,
    form: 'action',
    titleOf: (name) => find(offers, { name })?.title,
    choicesFor: (_, entry) => ('link' in entry ? { warning: false } : { link: false }),
    adding: {
      label: place === 'actions' ? t('添加表格上方的操作') : t('添加每行的操作'),
      options: [...unused.map(({ name, title }) => ({ value: name, label: title })), ...link],
      add(name) {
        const action = find(offers, { name });
        return withEntry(
          page,
          place,
          action?.name ?? unusedName(page, place, 'open'),
          action?.spec ?? { link: '/Main' },
        );
      },
    },
  };
}
