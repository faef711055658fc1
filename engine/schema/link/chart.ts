import { find, map, partition, uniqBy, without } from 'lodash-es';
import { isDate, isNumber } from '../field-types/index.ts';
import { getOrThrow } from '../fields.ts';
import type { SourceLocation } from '../load/source-location.ts';
import type { Chart, Column, Measure } from '../model.ts';
import { isAdditive } from '../report.ts';
import type { PageSpec } from '../spec.generated.ts';

type ChartSpec = NonNullable<PageSpec['chart']>;

/** A ring or a stack shows parts of a whole, so its measures must be additive and have one unit. */
function checkAdditiveSeries(
  { series }: ChartSpec,
  measureColumns: Column[],
  measures: Map<string, Measure>,
  location: SourceLocation,
): void {
  const parts = measureColumns.filter(({ name }) => series[name] === 'ring' || series[name] === 'stacked');
  for (const { name, field } of parts) {
    if (!isAdditive(getOrThrow(measures, field.name)))
      location
        .at(name)
        .fail(`"${name}" is no count or sum, so it is no part of a whole. Draw it as a bar or a line.`);
  }
  if (uniqBy(parts, 'unit').length > 1) location.fail('Measures of different units cannot be stacked.');
}

function checkLayout({ series, across, horizontal }: ChartSpec, location: SourceLocation): void {
  const seriesTypes = Object.values(series);
  const whole = seriesTypes.find((mark) => mark === 'ring' || mark === 'heat');
  if (whole && seriesTypes.length > 1)
    location.at('series').fail(`A "${whole}" fills the chart. Remove the other series.`);
  if (whole && horizontal) location.at('horizontal').fail('Only bars and lines are "horizontal". Remove it.');
  if ((whole === 'heat') !== (across !== undefined))
    location.at('across').fail('"across" and a series drawn as "heat" go together.');
}

export function linkChart(
  spec: ChartSpec,
  columns: Column[],
  measures: Map<string, Measure>,
  location: SourceLocation,
): Chart {
  const [measureColumns, labels] = partition(columns, ({ field }) => field.origin.kind === 'measure');
  const numbers = map(
    measureColumns.filter(({ field }) => isNumber(field)),
    'name',
  );
  for (const name of Object.keys(spec.series))
    location.at('series', name).expect(name, numbers, 'column of a measure');
  checkLayout(spec, location);
  checkAdditiveSeries(spec, measureColumns, measures, location.at('series'));

  const names = without(map(labels, 'name'), 'ordinalNum');
  const label = location.at('label').expect(spec.label ?? names[0] ?? '', names, 'column');
  if (spec.across) location.at('across').expect(spec.across, without(names, label), 'second column');
  const { field } = find(labels, { name: label }) as Column;
  const bucket = field.origin.kind === 'bucket' ? field.origin.size : undefined;
  if (spec.top && (bucket ?? isDate(field)))
    location.at('top').fail('A chart along dates has them all. Remove "top".');
  return { ...spec, label, bucket };
}
