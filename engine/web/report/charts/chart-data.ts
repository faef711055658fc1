/** The data and formatting that all kinds of chart share. */
import { isDecimalText } from '../../../schema/decimal-text.ts';
import { displayValue } from '../../../schema/field-types/index.ts';
import type { Values } from '../../../schema/json.ts';
import type { Translate } from '../../../schema/messages.ts';
import type { Chart } from '../../../schema/model.ts';
import type { ColumnView, ReportView } from '../../../schema/view/views.ts';

export interface ChartData {
  chart: Chart;
  /** The column that labels each row. */
  labelColumn: ColumnView;
  seriesColumns: ColumnView[];
  measures: ReportView['measures'];
  rows: Values[];
  t: Translate;
}

/** Drawn on the canvas, so that a name is never read as HTML. */
export const TOOLTIP = { renderMode: 'richText', confine: true };

export function formatCategory(row: Values, column: ColumnView, t: Translate): string {
  return String(displayValue(row[column.name], column)) || t('未填写');
}

/** A long number arrives as text. */
export function isFigure(value: unknown): value is number | string {
  return typeof value === 'number' || (typeof value === 'string' && isDecimalText(value));
}

/** A figure as the table shows it. */
export function formatFigure(value: unknown, column: ColumnView): string {
  return isFigure(value) ? String(displayValue(value, column)) : '-';
}
