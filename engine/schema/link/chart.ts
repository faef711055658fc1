import { find, map, partition, uniqBy, without } from 'lodash-es';
import { isDate, isNumber } from '../field-types/index.ts';
import { named } from '../fields.ts';
import type { Site } from '../load/site.ts';
import type { Chart, Column, Measure } from '../model.ts';
import { addsUp } from '../report.ts';
import type { PageSpec } from '../spec.generated.ts';

type ChartSpec = NonNullable<PageSpec['chart']>;

/** A ring or a stack shows parts of a whole, so its measures must be additive and have one unit. */
function checkParts(
  { series }: ChartSpec,
  figures: Column[],
  measures: Map<string, Measure>,
  site: Site,
): void {
  const parts = figures.filter(({ name }) => series[name] === 'ring' || series[name] === 'stacked');
  for (const { name, field } of parts) {
    if (!addsUp(named(measures, field.name)))
      site
        .at(name)
        .fail(`"${name}" is no count or sum, so it is no part of a whole. Draw it as a bar or a line.`);
  }
  if (uniqBy(parts, 'unit').length > 1) site.fail('Measures of different units cannot be stacked.');
}

function checkLayout({ series, across, horizontal }: ChartSpec, site: Site): void {
  const marks = Object.values(series);
  const whole = marks.find((mark) => mark === 'ring' || mark === 'heat');
  if (whole && marks.length > 1)
    site.at('series').fail(`A "${whole}" fills the chart. Remove the other series.`);
  if (whole && horizontal) site.at('horizontal').fail('Only bars and lines are "horizontal". Remove it.');
  if ((whole === 'heat') !== (across !== undefined))
    site.at('across').fail('"across" and a series drawn as "heat" go together.');
}

export function linkChart(
  spec: ChartSpec,
  columns: Column[],
  measures: Map<string, Measure>,
  site: Site,
): Chart {
  const [figures, labels] = partition(columns, ({ field }) => field.origin.kind === 'measure');
  const numbers = map(
    figures.filter(({ field }) => isNumber(field)),
    'name',
  );
  for (const name of Object.keys(spec.series))
    site.at('series', name).expect(name, numbers, 'column of a measure');
  checkLayout(spec, site);
  checkParts(spec, figures, measures, site.at('series'));

  const names = without(map(labels, 'name'), 'ordinalNum');
  const label = site.at('label').expect(spec.label ?? names[0] ?? '', names, 'column');
  if (spec.across) site.at('across').expect(spec.across, without(names, label), 'second column');
  const { field } = find(labels, { name: label }) as Column;
  const bucket = field.origin.kind === 'bucket' ? field.origin.size : undefined;
  if (spec.top && (bucket ?? isDate(field)))
    site.at('top').fail('A chart along dates has them all. Remove "top".');
  return { ...spec, label, bucket };
}
