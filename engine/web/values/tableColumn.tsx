import { compact } from 'lodash-es';
import { displayValue, isNumber } from '../../schema/field-types/index.ts';
import type { ColumnView } from '../../schema/view/views.ts';
import type { TableColumn } from '../table/columns.ts';
import { CellValue, isPlainText } from './Value.tsx';
import './values.css';

/** The table column that shows a schema's column. */
export function tableColumn(column: ColumnView): TableColumn {
  const { name, title, width, type, group, wrap } = column;
  const mayOverflow = !wrap && ['text', 'code', 'tree', 'json', 'tags'].includes(type);
  return {
    key: name,
    title,
    width,
    group,
    className: compact([
      'value-cell',
      isNumber(column) && 'numeric',
      column.isFocus && 'focus',
      wrap && 'wrap',
    ]).join(' '),
    tooltip: mayOverflow ? (row) => String(displayValue(row[name], column)) : undefined,
    render: isPlainText(column)
      ? (row) => displayValue(row[name], column)
      : (row) => <CellValue row={row} column={column} />,
  };
}
