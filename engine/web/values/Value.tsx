import { Tag } from 'antd';
import type { ReactNode } from 'react';
import { findOption } from '../../schema/field-types/choice.ts';
import type { ValueKind } from '../../schema/field-types/field-type.ts';
import { isFile, displayValue } from '../../schema/field-types/index.ts';
import { isEmpty, type Json, type Row } from '../../schema/json.ts';
import type { ColumnView } from '../../schema/view/views.ts';
import { PluginCell } from '../plugin-loader/PluginCell.tsx';
import { FileButton } from './FileButton.tsx';
import { MaskedValue } from './MaskedValue.tsx';

/** Whether the column's cells are plain text, which renders faster without a component. */
export function isPlainText(column: ColumnView): boolean {
  const { cell, revealable, type, options } = column;
  return !(cell || revealable || isFile(column) || type === 'tags' || options?.some(({ color }) => color));
}

export function CellValue({ row, column }: { row: Row; column: ColumnView }): ReactNode {
  if (column.cell)
    return (
      <PluginCell name={column.cell} value={row[column.name] ?? null} row={row}>
        <CellValue row={row} column={{ ...column, cell: undefined }} />
      </PluginCell>
    );
  if (isFile(column)) return row[column.name] ? <FileButton row={row} column={column} /> : null;
  return column.revealable && !isEmpty(row[column.name]) ? (
    <MaskedValue row={row} column={column} />
  ) : (
    <Value value={row[column.name]} kind={column} />
  );
}

/** A value formatted as in an export, in a coloured tag if its option has a colour. */
export function Value({ value, kind }: { value: Json | undefined; kind: ValueKind }): ReactNode {
  if (kind.type === 'tags' && Array.isArray(value))
    return value.map((each, index) => (
      <span key={index}>
        {index > 0 && <span className="tag-gap">, </span>}
        <Value value={each} kind={kind} />
      </span>
    ));
  const text = displayValue(value, kind);
  const color = findOption(value, kind)?.color;
  return color ? (
    <Tag className="value-tag" color={color === 'gray' ? 'default' : color}>
      {text}
    </Tag>
  ) : (
    text
  );
}
