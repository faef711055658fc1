import type { TableColumnType } from 'antd';
import type { ReactNode } from 'react';
import { isNumber, displayValue } from '../../schema/field-types/index.ts';
import type { Row } from '../../schema/json.ts';
import type { ColumnView } from '../../schema/view/views.ts';
import { CellValue, isPlainText } from './Value.tsx';
import './values.css';

export type TableColumn = Pick<TableColumnType<Row>, 'align' | 'className' | 'onCell'> & {
  key: string;
  title: string;
  width: number;
  render: (_: unknown, row: Row) => ReactNode;
};

export function tableColumn(column: ColumnView): TableColumn {
  const { name, title, width, type } = column;
  const mayOverflow = ['text', 'code', 'tree', 'json', 'tags'].includes(type);
  return {
    key: name,
    title,
    width,
    align: isNumber(column) ? 'right' : 'left',
    className: column.isFocus ? 'value-cell focus' : 'value-cell',
    onCell: (row) => (mayOverflow ? { title: String(displayValue(row[name], column)) } : {}),
    render: isPlainText(column)
      ? (_, row) => displayValue(row[name], column)
      : (_, row) => <CellValue row={row} column={column} />,
  };
}

export function totalWidth(columns: { width: number }[]): number {
  return columns.reduce((sum, { width }) => sum + width, 0);
}
