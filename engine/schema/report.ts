/** Report logic that the server, the browser and the tests share. */
import { compact, map, pick, uniq } from 'lodash-es';
import { allOf, conjunctsOf, fieldsIn, mapPaths } from './conditions.ts';
import { labelFieldOf } from './fields.ts';
import type { Catalog, Column, Condition, Field, List, Measure, Page, Path, Side, Tally } from './model.ts';
import { aYearEarlier } from './year-before.ts';

/** Translates a path of the report's source into the matching path of a side. */
export function pathOn(side: Side, [first, ...rest]: Path): Path {
  const { entity, paths } = side;
  if (first?.origin.kind === 'bucket') {
    const date = pathOn(side, [first.origin.of]);
    return [...date.slice(0, -1), { ...first, origin: { ...first.origin, of: date.at(-1) as Field } }];
  }
  const own = paths?.get(first as Field) ?? [first as Field];
  // A ref to the side's own entity maps to its id, and a path cannot continue from an id.
  return rest.length > 0 && own.at(-1) === entity.id ? rest : [...own, ...rest];
}

/** Translates a condition on the report's source into the matching condition on a side. */
export function carriedTo(side: Side, condition: Condition): Condition {
  const applying = conjunctsOf(condition).filter((each) =>
    fieldsIn(each).every((field) => side.paths?.get(field) !== null),
  );
  const carried = mapPaths(allOf(...applying), (path) => pathOn(side, path));
  return side.yearBefore ? aYearEarlier(carried, side.yearBefore) : carried;
}

/** The field that a group reads. For a bucket, this is the date that is truncated. */
export function fieldBehind(group: Field): Field {
  return group.origin.kind === 'bucket' ? group.origin.of : group;
}

export function isTally(measure: Measure): measure is Tally {
  return 'side' in measure;
}

export function talliesOf(measure: Measure): Tally[] {
  return isTally(measure) ? [measure] : measure.of;
}

/** Whether the measure's rows add up to its summary. */
export function addsUp({ kind }: Pick<Measure, 'kind'>): boolean {
  return kind === 'count' || kind === 'sum';
}

export function isCount({ kind }: Pick<Measure, 'kind'>): boolean {
  return kind === 'count' || kind === 'distinct';
}

const columnShowing = (field: Field): Column => ({
  ...pick(field, 'name', 'title', 'unit', 'width', 'sortable'),
  field,
});

/**
 * The columns and order of a measure's drill-down. If the measure names no `drill` page, the columns are the fields
 * that the report reads.
 */
export function drillListOf(
  { pages }: Catalog,
  { list, report }: Page,
  tally: Tally,
): Pick<List, 'columns' | 'sort'> {
  const lender = pages.get(tally.drill ?? '');
  const { side, input, where, evidence } = tally;
  const { entity } = side;
  if (lender) {
    const others = lender.list.columns.filter(({ field }) => !evidence.includes(field));
    const place = others.findIndex(({ field }) => field === entity.label) + 1;
    return { ...lender.list, columns: others.toSpliced(place, 0, ...evidence.map(columnShowing)) };
  }
  const carried = [...(report?.groups ?? []).map(fieldBehind), ...map(list.filters, 'field')]
    .filter((field) => side.paths?.get(field) !== null)
    .map((field) => pathOn(side, [field])[0]);
  const fields = uniq(
    compact([entity.label, ...evidence, ...carried, ...fieldsIn(where), input]).map((field) =>
      labelFieldOf(entity, field),
    ),
  );
  return {
    columns: fields
      .filter(
        (field) =>
          field === entity.label || !(field.several || field.type === 'many' || field.type === 'ref'),
      )
      .map(columnShowing),
    sort: { field: entity.id, order: 'desc' },
  };
}
