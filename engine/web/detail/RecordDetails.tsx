import { ProConfigProvider, ProDescriptions } from '@ant-design/pro-components';
import { Checkbox } from 'antd';
import type { ReactNode } from 'react';
import { isEmpty, isObject, type Json, type Row } from '../../schema/json.ts';
import type { ColumnView } from '../../schema/view/views.ts';
import { CellValue } from '../values/Value.tsx';

export function TreeValue({ nodes }: { nodes: Json | undefined }): ReactNode {
  const items = (Array.isArray(nodes) ? nodes : [])
    .filter(isObject)
    .map(({ name, value, children }, index) => (
      <li key={index}>
        <span className="muted">{String(name ?? '')}</span> {String(value ?? '')}
        <TreeValue nodes={children} />
      </li>
    ));
  return items.length > 0 && <ul className="tree">{items}</ul>;
}

function FieldValue({ row, column }: { row: Row; column: ColumnView }): ReactNode {
  const value = row[column.name];
  if (column.cell) return <CellValue row={row} column={column} />;
  if (column.type === 'tree') return <TreeValue nodes={value} />;
  if (column.type !== 'flags') return <CellValue row={row} column={column} />;
  return column.options?.map((option) => (
    <Checkbox
      key={option.value}
      checked={String(value ?? '').includes(String(option.value))}
      tabIndex={-1}
      aria-readonly
    >
      {option.title}
    </Checkbox>
  ));
}

/** One row, as a grid of titles and values. */
export function RecordDetails({ row, columns }: { row: Row; columns: ColumnView[] }): ReactNode {
  const shown = columns.filter(
    ({ name, display, hideEmpty }) => display && !(hideEmpty && isEmpty(row[name])),
  );
  const isWide = (column: ColumnView): boolean => ['tree', 'flags', 'json'].includes(column.type);
  const renderGrid = (gridColumns: ColumnView[], perLine: number): ReactNode =>
    gridColumns.length > 0 && (
      <ProDescriptions
        className="record"
        bordered
        size="small"
        column={{ xs: 1, sm: 1, md: perLine, lg: perLine, xl: perLine, xxl: perLine }}
        dataSource={row}
        columns={gridColumns.map((column) => ({
          key: column.name,
          title: column.title,
          render: () => <FieldValue row={row} column={column} />,
        }))}
      />
    );
  return (
    // Hashed class names are selected with :where(), which Chromium has only from 88.
    <ProConfigProvider hashed={false}>
      {renderGrid(
        shown.filter((column) => !isWide(column)),
        2,
      )}
      {renderGrid(shown.filter(isWide), 1)}
    </ProConfigProvider>
  );
}
