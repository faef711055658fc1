/** Lays a pivot out as a flat table. The screen, the export and the smoke tests share this, so that they agree. */
import { mapKeys, partition } from 'lodash-es';
import { displayValue } from '../field-types/index.ts';
import type { Values } from '../json.ts';
import { exportedColumns, exportedTitles } from './export-sheet.ts';
import { estimateTextWidth } from './text-width.ts';
import type { ColumnView, PageView, PivotValue } from './views.ts';

/** No measure's name has an @. */
const cellName = (measure: string, index: number): string => `${measure}@${index}`;

/** A row or a summary, with its `cells` as the values of the columns that `spreadColumns` adds. */
export function spreadCells<R extends Values>(row: R): R {
  if (!Array.isArray(row.cells)) return row;
  const cells = row.cells as Values[];
  return Object.assign(
    { ...row },
    ...cells.map((cell, index) => mapKeys(cell, (_, measure) => cellName(measure, index))),
  ) as R;
}

/**
 * Repeats the visible measures for each of the pivot's values. Their own columns come last, as the totals of the rows.
 * Any other page is returned as it is.
 */
export function spreadColumns<P extends Pick<PageView, 'columns' | 'report'>>(
  page: P,
  values: PivotValue[] | undefined,
): P {
  const { report } = page;
  if (!report?.pivot || !values) return page;
  const { kind, totalTitle, blankTitle } = report.pivot;
  const [measures, labels] = partition(exportedColumns(page), ({ name }) => report.measures[name]);
  const titles = exportedTitles(measures);
  // The title of a single measure is written once above all values, instead of under each of them.
  const under = (heading: string, column: ColumnView, index: number): ColumnView =>
    measures.length === 1
      ? {
          ...column,
          group: column.title,
          title: heading,
          width: Math.max(column.width, estimateTextWidth(heading, { isBold: true })),
        }
      : { ...column, group: heading, title: titles[index] ?? '' };
  const cells = values.flatMap(({ key, value }, position) => {
    const heading = String(displayValue(value, kind)) || blankTitle;
    return measures.map((column, index) => ({
      ...under(heading, column, index),
      name: cellName(column.name, position),
      sortable: false,
      isFocus: false,
      pivot: { measure: column.name, key, heading },
    }));
  });
  const totals = measures.map((column, index) => ({
    ...under(totalTitle, column, index),
    ...(measures.length === 1 && { group: undefined }),
  }));
  const ofCells = cells.map(({ name, pivot }) => [name, report.measures[pivot.measure]] as const);
  return {
    ...page,
    columns: [...labels, ...cells, ...totals],
    report: { ...report, measures: { ...report.measures, ...Object.fromEntries(ofCells) } },
  };
}
