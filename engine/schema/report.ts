/** What the server, the browser and the tests must agree on about a report. */
import { compact, map, pick, uniq } from 'lodash-es';
import { allOf, conjunctsOf, fieldsIn, mapPaths } from './conditions.ts';
import { labelFieldOf } from './fields.ts';
import type { Catalog, Condition, Field, List, Measure, Page, Path, Side, Tally } from './model.ts';

/** The path of a side that stands for this one of the source. */
export function pathOn({ entity, paths }: Side, [first, ...rest]: Path): Path {
  const own = paths?.get(first as Field) ?? [first as Field];
  // A ref to the side's own entity has become its id, which leads nowhere.
  return rest.length > 0 && own.at(-1) === entity.id ? rest : [...own, ...rest];
}

/** A condition on the source as it applies to a side. */
export function carriedTo(side: Side, condition: Condition): Condition {
  const applying = conjunctsOf(condition).filter((each) =>
    fieldsIn(each).every((field) => side.paths?.get(field) !== null),
  );
  return mapPaths(allOf(...applying), (path) => pathOn(side, path));
}

/** The field that a group reads: for a bucket, the date that it cuts. */
export function fieldBehind(group: Field): Field {
  return group.origin.kind === 'bucket' ? group.origin.of : group;
}

export function isCount({ kind }: Pick<Measure, 'kind'>): boolean {
  return kind === 'count' || kind === 'distinct';
}

/** The rows behind a measure, as a list. Where no page lends its columns, they are the fields that the report reads. */
export function drillListOf(
  { pages }: Catalog,
  { list, report }: Page,
  tally: Tally,
): Pick<List, 'columns' | 'sort'> {
  const lender = pages.get(tally.drill ?? '');
  if (lender) return lender.list;
  const { side, input, where } = tally;
  const { entity } = side;
  const carried = [...(report?.groups ?? []).map(fieldBehind), ...map(list.filters, 'field')]
    .filter((field) => side.paths?.get(field) !== null)
    .map((field) => pathOn(side, [field])[0]);
  const fields = uniq(
    compact([entity.label, ...carried, ...fieldsIn(where), input]).map((field) =>
      labelFieldOf(entity, field),
    ),
  );
  return {
    columns: fields
      .filter(
        (field) =>
          field === entity.label || !(field.several || field.type === 'many' || field.type === 'ref'),
      )
      .map((field) => ({ ...pick(field, 'name', 'title', 'unit', 'width', 'sortable'), field })),
    sort: { field: entity.id, order: 'desc' },
  };
}
