/** The data and formatting that all kinds of chart share. */
import { showValue } from '../../../schema/field-types/index.ts';
import type { Values } from '../../../schema/json.ts';
import type { Translate } from '../../../schema/phrase.ts';
import type { Chart } from '../../../schema/model.ts';
import type { ColumnView, ReportView } from '../../../schema/view/views.ts';

export interface Drawing {
  chart: Chart;
  /** The column that labels each row. */
  naming: ColumnView;
  figures: ColumnView[];
  measures: ReportView['measures'];
  rows: Values[];
  t: Translate;
}

/** Drawn on the canvas, so that a name is never read as HTML. */
export const TOOLTIP = { renderMode: 'richText', confine: true };

export function nameIn(row: Values, column: ColumnView, t: Translate): string {
  return String(showValue(row[column.name], column)) || t('未填写');
}

/** A figure as the table shows it. */
export function figureText(value: unknown, column: ColumnView): string {
  return typeof value === 'number' ? String(showValue(value, column)) : '-';
}
