import { compact, find, intersectionBy, isEmpty, map, pick, size, some, toLower, uniq } from 'lodash-es';
import { allOf } from '../conditions.ts';
import { isDate } from '../field-types/index.ts';
import type { Document } from '../load/documents.ts';
import { tryLink, LinkAborted, type SourceLocation } from '../load/source-location.ts';
import type { Condition, Entity, Field, List, Report, ReportSide } from '../model.ts';
import { isFinerThanMonth } from '../periods.ts';
import { REPORT_PARAMS } from '../protocol.ts';
import { isDeterminedByGroups, rowGroupsOf, underlyingField } from '../report.ts';
import type { PageSpec } from '../spec.generated.ts';
import { linkChart } from './chart.ts';
import type { Linker } from './linker.ts';
import { canSort, linkColumns, linkSort } from './list.ts';
import { linkDrill, linkMeasure, type MeasureContext } from './measure.ts';
import { linkPivot } from './pivot.ts';
import { linkWithin } from './scope.ts';
import { linkSide } from './report-side.ts';
import { linkWhere } from './where.ts';

type SourceSpec = NonNullable<PageSpec['source']>;

const BUCKET_TYPES = {
  hour: 'code',
  day: 'day',
  week: 'code',
  month: 'month',
  quarter: 'code',
  year: 'code',
} as const;

function linkGroups(
  linker: Linker,
  entity: Entity,
  { groupBy = [], buckets = {} }: SourceSpec,
  location: SourceLocation,
): Field[] {
  if (groupBy.length === 0) location.fail('A report needs "groupBy": the fields whose values make a row.');
  for (const name of Object.keys(buckets))
    location.at('buckets', name).expect(name, groupBy, 'field of groupBy');
  return uniq(groupBy).map((name) => {
    const at = location.at('groupBy');
    const field = linker.field(entity, name, at);
    // The grouped values are part of a row's key, which every caller gets.
    if (!canSort(field) || field.visibleTo) at.fail(`A report cannot be grouped by "${name}".`);
    const size = buckets[name];
    if (!size)
      return field.type === 'instant'
        ? at.fail(`"${name}" is an instant. Give it a size under "buckets".`)
        : field;
    if (
      !isDate(field) ||
      (field.type === 'month' && isFinerThanMonth(size)) ||
      (field.type !== 'instant' && size === 'hour')
    )
      location.at('buckets', name).fail(`"${name}" cannot be cut by ${size}.`);
    return {
      name,
      title: field.title,
      type: BUCKET_TYPES[size],
      sortable: true,
      origin: { kind: 'bucket', of: field, size },
    };
  });
}

/** The side that holds the source's rows from a year ago or earlier, by a date that the report groups or filters by. */
function sideYearBefore(
  source: ReportSide,
  dates: Field[],
  name: string,
  location: SourceLocation,
): ReportSide {
  location.expect(name, map(dates, 'name'), 'date that the report groups or filters by');
  const date = find(dates, { name }) as Field;
  // Later rows have no counterpart this year yet, and would make the current month look worse than it is.
  const upToToday: Condition = { kind: 'compare', path: [date], op: 'lte', value: { years: -1 } };
  return { ...source, where: allOf(source.where, upToToday), yearBefore: date };
}

function linkMeasures(
  linker: Linker,
  { name: pageId, spec, location }: Document<PageSpec>,
  list: List,
  groups: Field[],
): Pick<Report, 'sides' | 'measures'> {
  const source = spec.source as SourceSpec;
  const at = location.at('source');
  const withDrill = (
    side: ReportSide,
    drill: string | undefined,
    owner: SourceLocation,
  ): ReturnType<MeasureContext['getSide']> => ({
    side,
    drill: drill && linkDrill(linker, pageId, drill, side.entity, owner.at('drill')),
  });
  const main = withDrill(
    {
      ...pick(list, 'entity', 'where'),
      within: linkWithin(linker, list.entity, source.within, at.at('within')),
    },
    spec.drill,
    location,
  );
  const shared = {
    where: linkWhere(linker, list.entity, source.where, at.at('where')),
    groups,
    filters: list.filters,
  };
  const beside = new Map(
    at
      .at('beside')
      .each(
        source.beside,
        (side, name, here) =>
          [name, withDrill(linkSide(linker, shared, side, here), side.drill, here)] as const,
      ),
  );
  const getSide: MeasureContext['getSide'] = (name, here) => {
    const found =
      name === undefined
        ? main
        : beside.get(here.expect(name, Object.keys(source.beside ?? {}), 'entry of beside'));
    if (!found) throw new LinkAborted();
    return found;
  };
  const dates = [...groups.map(underlyingField), ...map(list.filters, 'field')].filter(isDate);
  const years = new Map<string, ReportSide>();
  const yearBefore: MeasureContext['yearBefore'] = (name, here) => {
    const side = years.get(name) ?? sideYearBefore(main.side, dates, name, here);
    years.set(name, side);
    return side;
  };
  const earlier: MeasureContext['earlier'] = new Map();
  const linked = at.at('measures').each(source.measures, (measure, name, here) => {
    if (some(groups, { name })) here.fail(`The report is grouped by "${name}". Rename the measure.`);
    const linkedMeasure = tryLink(() =>
      linkMeasure({ linker, pageId, getSide, yearBefore, earlier }, measure, name, here),
    );
    earlier.set(name, linkedMeasure);
    return linkedMeasure && ([name, linkedMeasure] as const);
  });
  if (size(source.measures) === 0) at.fail('A report needs "measures".');
  if (linked.length < size(source.measures)) throw new LinkAborted();
  return {
    sides: [...map([main, ...beside.values()], 'side'), ...years.values()],
    measures: new Map(compact(linked)),
  };
}

/** `rows` is the list that the report groups. The returned list has the report's own columns and order. */
export function linkReport(
  linker: Linker,
  document: Document<PageSpec>,
  rows: List,
): { list: List; report: Report } {
  const { spec, location } = document;
  const source = spec.source ?? location.fail('A report needs a "source". Add one.');
  for (const key of ['public', 'tree', 'rowColor', 'actions', 'rowActions'] as const)
    if (!isEmpty(spec[key]) || spec[key] === true)
      location.at(key).fail(`A report has no "${key}". Remove it.`);
  if (spec.export?.mode === 'client')
    location.at('export', 'mode').fail('The server exports a report. Remove "mode".');
  for (const { name, params } of rows.filters)
    if (intersectionBy(params, REPORT_PARAMS, toLower).length > 0)
      location.at('filters', name).fail('A report uses this parameter itself. Rename the filter.');

  const groups = linkGroups(linker, rows.entity, source, location.at('source'));
  const { sides, measures } = linkMeasures(linker, document, rows, groups);
  const own = [...groups, ...map([...measures.values()], 'field')];
  const shown = {
    ...rows.entity,
    fields: new Map([...rows.entity.fields, ...own.map((field) => [field.name, field] as const)]),
  };
  const expectOwn = (field: Field, at: SourceLocation): void => {
    if (!own.includes(field) && field.origin.kind !== 'ordinal' && !isDeterminedByGroups(groups, field))
      at.fail(`"${field.name}" is no measure, and the report is not grouped by it. Add it to "groupBy".`);
  };
  const declared = linkColumns(linker, shown, spec.columns, location.at('columns'));
  for (const { name, field } of declared) {
    if (name === 'key')
      location.at('columns', name).fail('Rows use the key "key" already. Rename the column.');
    expectOwn(field, location.at('columns', name));
  }
  const { pivot, columns } = spec.pivot
    ? linkPivot(spec.pivot, groups, declared, location)
    : { pivot: undefined, columns: declared };
  const rowGroups = rowGroupsOf({ groups, pivot });
  const sort = linkSort(linker, shown, spec.sort ?? { field: rowGroups[0]?.name ?? '' }, location.at('sort'));
  expectOwn(sort.field, location.at('sort'));
  if (
    !measures.has(sort.field.name) &&
    !rowGroups.includes(sort.field) &&
    !isDeterminedByGroups(rowGroups, sort.field)
  )
    location.at('sort').fail(`"${sort.field.name}" runs across the columns. Sort the rows by another field.`);
  return {
    list: { ...rows, columns, sort },
    report: {
      groups,
      pivot,
      showsEmptyPeriods: source.emptyPeriods ?? true,
      sides,
      measures,
      chart: spec.chart && linkChart(spec.chart, columns, measures, location.at('chart')),
    },
  };
}
