/** A report that counts an entity's rows. */
import { isDate } from '../../engine/schema/field-types/index.ts';
import type { JsonObject } from '../../engine/schema/json.ts';
import type { Entity, Field, Page } from '../../engine/schema/model.ts';
import { buildFilters, keyByName, readableFields, displayFieldOf } from './list.ts';

interface ReportOptions {
  by?: Field[];
  sums?: Field[];
  /** The list page whose columns are used for the rows behind a count. */
  drill?: Page;
  countTitle: string;
}

function defaultGroupField(entity: Entity): Field {
  const fields = readableFields(entity).filter(({ visibleTo, personal }) => !visibleTo && !personal);
  return (
    fields.find(({ type }) => type === 'enum') ??
    fields.find(({ origin }) => origin.kind === 'from') ??
    fields.find(isDate) ??
    fields[0] ??
    entity.id
  );
}

export function buildReport(
  entity: Entity,
  { by = [defaultGroupField(entity)], sums = [], drill, countTitle }: ReportOptions,
): JsonObject {
  const days = by.filter((field) => isDate(field) && field.type !== 'month');
  const sumMeasures = Object.fromEntries(sums.map(({ name, title }) => [`${name}Sum`, { title, sum: name }]));
  const measures: JsonObject = { rowCount: { title: countTitle, count: '*' }, ...sumMeasures };
  // One measure is drawn, since sums may differ in their units.
  const [charted = 'rowCount'] = Object.keys(sumMeasures);
  return {
    source: {
      entity: entity.name,
      groupBy: by.map(({ name }) => name),
      ...(days.length > 0 && { buckets: Object.fromEntries(days.map(({ name }) => [name, 'month'])) }),
      measures,
    },
    filters: buildFilters(entity, readableFields(entity)),
    columns: {
      ...keyByName(by.map((field) => displayFieldOf(entity, field))),
      ...Object.fromEntries(Object.keys(measures).map((name) => [name, {}])),
    },
    ...(by.length === 1 && { chart: { series: { [charted]: 'bar' } } }),
    ...(drill && { drill: drill.id }),
    export: {},
  };
}
