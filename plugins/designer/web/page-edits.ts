/** The edits that the forms make to a page. Each also makes the related changes that keep the page valid. */
import {
  cloneDeep,
  difference,
  find,
  get,
  intersection,
  omit,
  pick,
  set,
  unset,
  upperFirst,
} from 'lodash-es';
import { type FieldChoice, isObject, type Json, type JsonObject } from 'qiping/web';

export const MEASURES = 'source.measures';
const AGGREGATES = [
  'count',
  'distinct',
  'sum',
  'average',
  'min',
  'max',
  'daysSince',
  'share',
  'ratio',
  'change',
  'formula',
];

/** A draft that was typed as JSON may have any type at any path. */
export function objectAt(page: JsonObject, path: string | string[]): JsonObject {
  const value: unknown = get(page, path);
  return isObject(value) ? value : {};
}

export function groupsOf(page: JsonObject): string[] {
  return [objectAt(page, 'source').groupBy ?? []].flat().map(String);
}

/** Undefined removes the key. */
export function withValue(json: JsonObject, path: string | string[], value: Json | undefined): JsonObject {
  const copy = cloneDeep(json);
  if (value === undefined) unset(copy, path);
  else set(copy, path, value);
  return copy;
}

export function withEntry(page: JsonObject, part: string, name: string, entry: Json): JsonObject {
  return withValue(page, part, { ...objectAt(page, part), [name]: entry });
}

export function withoutEntry(page: JsonObject, part: string, name: string): JsonObject {
  const rest = withValue(page, part, omit(objectAt(page, part), [name]));
  if (part === 'rowActions') return withValue(rest, ['waiting', name], undefined);
  if (part !== MEASURES) return rest;
  const drawn = withValue(withoutEntry(rest, 'columns', name), ['chart', 'series', name], undefined);
  return get(drawn, 'sort.field') === name ? omit(drawn, 'sort') : drawn;
}

export function unusedName(page: JsonObject, part: string, stem: string): string {
  const taken = Object.keys(objectAt(page, part));
  let name = stem;
  for (let count = 2; taken.includes(name); count++) name = `${stem}${count}`;
  return name;
}

export function withFilter(page: JsonObject, { value: field, type, operators }: FieldChoice): JsonObject {
  const likely = type === 'text' || type === 'code' ? ['contains'] : ['range'];
  const [op] = intersection(likely, operators);
  const name = unusedName(page, 'filters', upperFirst(field));
  return withEntry(page, 'filters', name, {
    ...(name !== upperFirst(field) && { field }),
    ...(op && { op }),
  });
}

export function withMeasure(page: JsonObject, name: string, measure: JsonObject): JsonObject {
  return withEntry(withEntry(page, MEASURES, name, measure), 'columns', name, {});
}

/** A measure has one aggregate, so picking one removes the others. */
export function changedMeasure(measure: JsonObject, key: string, value: Json | undefined): JsonObject {
  return withValue(
    AGGREGATES.includes(key) && value !== undefined ? omit(measure, AGGREGATES) : measure,
    key,
    value,
  );
}

/** Each group gets a column, and a timestamp is bucketed by month. */
function withGroupBy(page: JsonObject, groupBy: string[], fields: FieldChoice[]): JsonObject {
  const dropped = difference(groupsOf(page), groupBy);
  const added = difference(groupBy, groupsOf(page));
  const instants = added.filter((value) => find(fields, { value })?.type === 'instant');
  const buckets = {
    ...pick(objectAt(page, 'source.buckets'), groupBy),
    ...Object.fromEntries(instants.map((name) => [name, 'month'])),
  };
  const columns = omit(objectAt(page, 'columns'), dropped);
  const stale = [
    ...(dropped.includes(String(get(page, 'sort.field'))) ? ['sort'] : []),
    ...(dropped.includes(String(page.pivot)) || groupBy.length < 2 ? ['pivot'] : []),
  ];
  const first = ['ordinalNum', ...groupBy].filter((name) => name in columns || added.includes(name));
  return {
    ...omit(page, stale),
    source: {
      ...omit(objectAt(page, 'source'), 'buckets'),
      groupBy,
      ...(Object.keys(buckets).length > 0 && { buckets }),
    },
    columns: { ...Object.fromEntries(first.map((name) => [name, {}])), ...columns },
  };
}

export function changedPage(
  page: JsonObject,
  path: string,
  value: Json | undefined,
  fields: FieldChoice[],
): JsonObject {
  if (path === 'source.groupBy') return withGroupBy(page, [value ?? []].flat().map(String), fields);
  // The rows cannot be sorted by what runs across the columns.
  if (path === 'pivot' && value === get(page, 'sort.field'))
    return withValue(omit(page, 'sort'), path, value);
  return withValue(page, path === 'sort.field' && value === undefined ? 'sort' : path, value);
}
