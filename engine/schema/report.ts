/** Report logic that the server, the browser and the tests share. */
import { compact, filter, map, pick, uniq, without } from 'lodash-es';
import { canSee } from './access.ts';
import type { Caller } from './caller.ts';
import { allOf, conjunctsOf, expandPath, fieldsIn, mapPaths } from './conditions.ts';
import { labelFieldOf } from './fields.ts';
import type {
  Catalog,
  Column,
  Condition,
  Field,
  List,
  Measure,
  Page,
  Path,
  Pivot,
  Report,
  ReportSide,
  AggregateMeasure,
} from './model.ts';
import { shiftFiltersBackOneYear } from './year-before.ts';

/** Translates a path of the report's source into the matching path of a side. */
export function pathOnSide(side: ReportSide, [first, ...rest]: Path): Path {
  const { entity, paths } = side;
  if (first?.origin.kind === 'bucket') {
    const date = pathOnSide(side, [first.origin.of]);
    return [...date.slice(0, -1), { ...first, origin: { ...first.origin, of: date.at(-1) as Field } }];
  }
  const own = paths?.get(first as Field) ?? [first as Field];
  // A ref to the side's own entity maps to its id, and a path cannot continue from an id.
  return rest.length > 0 && own.at(-1) === entity.id ? rest : [...own, ...rest];
}

/** Translates a condition on the report's source into the matching condition on a side. */
export function conditionOnSide(side: ReportSide, condition: Condition): Condition {
  const applying = conjunctsOf(condition).filter((each) =>
    fieldsIn(each).every((field) => side.paths?.get(field) !== null),
  );
  const mapped = mapPaths(allOf(...applying), (path) => pathOnSide(side, path));
  return side.yearBefore ? shiftFiltersBackOneYear(mapped, side.yearBefore) : mapped;
}

/** The field that a group reads. For a bucket, this is the date that is truncated. */
export function underlyingField(group: Field): Field {
  return group.origin.kind === 'bucket' ? group.origin.of : group;
}

/** The groups that make a row. */
export function rowGroupsOf({ groups, pivot }: Pick<Report, 'groups' | 'pivot'>): Field[] {
  return pivot ? without(groups, pivot.group) : groups;
}

/** A caller who may not see the pivot's heading gets the grouped values themselves. */
export function headingFor({ group, heading }: Pivot, caller: Caller): Field {
  return canSee(heading, caller) ? heading : group;
}

/** Whether the field has one value in each group, because it is read through a grouped field. */
export function isDeterminedByGroups(groups: Field[], field: Field): boolean {
  const [first] = expandPath([field]) as [Field];
  const name = first.origin.kind === 'match' ? first.origin.on : first.name;
  return (
    first.origin.kind !== 'measure' &&
    groups.some((group) => group.origin.kind === 'column' && group.name === name)
  );
}

export function isAggregateMeasure(measure: Measure): measure is AggregateMeasure {
  return 'side' in measure;
}

export function aggregatesOf(measure: Measure): AggregateMeasure[] {
  return isAggregateMeasure(measure) ? [measure] : measure.of;
}

/** Whether the measure's rows add up to its summary. */
export function isAdditive({ kind }: Pick<Measure, 'kind'>): boolean {
  return kind === 'count' || kind === 'sum';
}

export function isCount({ kind }: Pick<Measure, 'kind'>): boolean {
  return kind === 'count' || kind === 'distinct';
}

/**
 * The aggregate whose rows are behind a measure, if they can be opened. In a pivot, every measure has such rows: one
 * that is computed from others has the rows of any of them, as far as they are of the same side as the first.
 */
export function drillTargetOf({ pivot }: Report, measure: Measure): AggregateMeasure | undefined {
  if (isAggregateMeasure(measure)) return measure;
  const [first] = measure.of;
  if (!pivot || !first) return undefined;
  const conditions = uniq(
    map(
      filter(measure.of, (each) => each.side === first.side),
      'where',
    ),
  );
  return { ...first, kind: 'count', where: { kind: 'any', of: conditions } };
}

const columnForField = (field: Field): Column => ({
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
  aggregate: AggregateMeasure,
): Pick<List, 'columns' | 'sort'> {
  const drillPage = pages.get(aggregate.drill ?? '');
  const { side, input, where, evidence } = aggregate;
  const { entity } = side;
  if (drillPage) {
    const others = drillPage.list.columns.filter(({ field }) => !evidence.includes(field));
    const insertAt = others.findIndex(({ field }) => field === entity.label) + 1;
    return { ...drillPage.list, columns: others.toSpliced(insertAt, 0, ...evidence.map(columnForField)) };
  }
  const mapped = [...(report?.groups ?? []).map(underlyingField), ...map(list.filters, 'field')]
    .filter((field) => side.paths?.get(field) !== null)
    .map((field) => pathOnSide(side, [field])[0]);
  const fields = uniq(
    compact([entity.label, ...evidence, ...mapped, ...fieldsIn(where), input]).map((field) =>
      labelFieldOf(entity, field),
    ),
  );
  return {
    columns: fields
      .filter(
        (field) =>
          field === entity.label || !(field.isMultiValued || field.type === 'many' || field.type === 'ref'),
      )
      .map(columnForField),
    sort: { field: entity.id, order: 'desc' },
  };
}
