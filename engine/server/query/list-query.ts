/** Builds a query from a list and a request's parameters. */
import { compact, without } from 'lodash-es';
import { allOf } from '../../schema/conditions.ts';
import { invalidRegionCode, isRegionCode, prefixOf } from '../../schema/region-code.ts';
import { InvalidValueError } from '../../schema/field-types/field-type.ts';
import { parseOperand } from '../../schema/field-types/index.ts';
import { acceptsManyValues, extraFieldsOf } from '../../schema/fields.ts';
import type { Scalar } from '../../schema/json.ts';
import type { Address, Column, Condition, Filter, List, Path, Sort } from '../../schema/model.ts';
import { msg } from '../../schema/messages.ts';
import { sourceTextsOf } from '../../schema/translations.ts';
import type { ViewContext } from '../../schema/view/value-view.ts';
import { RequestError } from '../errors.ts';
import type { Params } from '../params.ts';
import type { Query } from './query.ts';
import { assertRangeInOrder } from './reversed-range.ts';

function operand(text: string, { field, title, ignores = '' }: Filter, name: string): Scalar {
  try {
    return parseOperand(without([...text], ...ignores).join(''), field);
  } catch (error) {
    if (!(error instanceof InvalidValueError)) throw error;
    throw new RequestError(
      'badRequest',
      msg('查询条件{title}（{name}）：{cause}', { title: msg(title), name, cause: error.phrase }),
    );
  }
}

function inRegions({ regionCodes }: Filter, path: Path, codes: string[]): Condition {
  const wrong = codes.find((code) => !isRegionCode(regionCodes, code));
  if (wrong) throw new RequestError('badRequest', invalidRegionCode(regionCodes, wrong));
  return {
    kind: 'any',
    of: codes.map((code) => ({ kind: 'compare', path, op: 'startsWith', value: prefixOf(code) })),
  };
}

/** Parses the values of one of a filter's parameters. */
export function operandsOf(filter: Filter, name: string, params: Params): Scalar[] {
  const texts = acceptsManyValues(filter)
    ? params.list(name, filter.field.type !== 'text')
    : compact([params.one(name)]);
  return texts.map((text) => operand(text, filter, name));
}

export function assertRangesInOrder(filters: Filter[], params: Params): void {
  for (const filter of filters.filter(({ op }) => op === 'range'))
    assertRangeInOrder(filter, ...filter.params.map((name) => operandsOf(filter, name, params)[0]));
}

/** A translated field stores source texts, so a filter on it also matches those that the reader sees as its value. */
export function orTranslations(condition: Condition, { catalog, t }: ViewContext): Condition {
  if (condition.kind !== 'in' && condition.kind !== 'compare') return condition;
  const values = sourceTextsOf(catalog, t, (shown) =>
    condition.kind === 'compare'
      ? condition.op === 'contains' && shown.toLowerCase().includes((condition.value as string).toLowerCase())
      : condition.values.includes(shown),
  );
  return values.length > 0
    ? { kind: 'any', of: [condition, { kind: 'in', path: condition.path, values }] }
    : condition;
}

function conditionsOf(filter: Filter, params: Params): Condition[] {
  const { op, field } = filter;
  const path = [field];
  return filter.params.flatMap((name, end): Condition | Condition[] => {
    if (params.all(name).length === 0) return [];
    const values = operandsOf(filter, name, params);
    if (op === 'in' || op === 'under') {
      return op === 'under' && !field.target
        ? inRegions(filter, path, values.map(String))
        : { kind: op, path, values };
    }
    const [value = ''] = values;
    if (field.type === 'flags')
      return [...String(value)].map((flag) => ({ kind: 'compare', path, op: 'contains', value: flag }));
    if (op === 'eq') return { kind: 'in', path, values: [value] };
    return { kind: 'compare', path, op: op === 'contains' ? op : end === 0 ? 'gte' : 'lte', value };
  });
}

/** One condition for each filter parameter that is present. */
export function filterConditions(filters: Filter[], params: Params, context: ViewContext): Condition[] {
  return filters.flatMap((filter) =>
    conditionsOf(filter, params).map((each) =>
      filter.field.translated ? orTranslations(each, context) : each,
    ),
  );
}

export function sortOf({ columns, sort }: Pick<List, 'columns' | 'sort'>, params: Params): Sort {
  const sortable = columns.filter((column) => column.sortable);
  const order = params.choice('SortOrder', ['asc', 'desc']) ?? 'asc';
  const name = params.choice(
    'SortField',
    sortable.map((column) => column.name),
  );
  const column = sortable.find((each) => each.name === name);
  return column ? { field: column.field, order } : sort;
}

/** The names of the parameters that an endpoint and its filters accept. */
export function paramsOf(address: Address, filters: Filter[]): string[] {
  return [...Object.keys(address.params), ...address.accepts, ...filters.flatMap(({ params }) => params)];
}

/** Selects the columns, plus the filter fields that `ExtraFields` names. */
export function selectOf(columns: Column[], filters: Filter[], params: Params): Query['select'] {
  const extra = params.list('ExtraFields').map((name) => {
    const field = extraFieldsOf(filters).find((each) => each.name === name);
    if (field) return { name, field };
    throw new RequestError(
      'badRequest',
      msg('ExtraFields 只能列出查询条件所用的字段（个人信息除外），不能是“{name}”', { name }),
    );
  });
  return Object.fromEntries([...columns, ...extra].map(({ name, field }) => [name, field]));
}

/** `list` must already be narrowed to what the caller may see. */
export function listQuery(list: List, params: Params, context: ViewContext): Query {
  return {
    entity: list.entity,
    where: allOf(list.where, ...filterConditions(list.filters, params, context)),
    select: selectOf(list.columns, list.filters, params),
    sort: sortOf(list, params),
  };
}
