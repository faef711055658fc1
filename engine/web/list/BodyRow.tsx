import { compact } from 'lodash-es';
import type { ComponentProps, ReactElement, ReactNode } from 'react';
import type { Row } from '../../schema/json.ts';

/** What the table has worked out for one cell. An offset is there only in a fixed column. */
interface Cell {
  record: Row;
  renderIndex: number;
  render: (value: unknown, row: Row, index: number) => ReactNode;
  className?: string;
  align?: 'left' | 'right';
  fixLeft?: number;
  fixRight?: number;
  lastFixLeft?: boolean;
  firstFixRight?: boolean;
  /** In a tree: the indent and the button that opens the branch. */
  appendNode?: ReactNode;
  additionalProps: ComponentProps<'td'>;
}

function plainCell({ key, props: cell }: ReactElement<Cell>): ReactNode {
  const { record, fixLeft: left, fixRight: right, appendNode } = cell;
  const className = compact([
    'ant-table-cell',
    cell.className,
    left !== undefined && 'ant-table-cell-fix-left',
    cell.lastFixLeft && 'ant-table-cell-fix-left-last',
    right !== undefined && 'ant-table-cell-fix-right',
    cell.firstFixRight && 'ant-table-cell-fix-right-first',
    appendNode && 'ant-table-cell-with-append',
  ]).join(' ');
  const content = cell.render(record, record, cell.renderIndex);
  const style = { textAlign: cell.align === 'right' ? cell.align : undefined, left, right };
  return (
    <td key={key} {...cell.additionalProps} className={className} style={style}>
      {appendNode ? (
        <>
          {appendNode}
          {content}
        </>
      ) : (
        content
      )}
    </td>
  );
}

/**
 * antd's own cell runs dozens of hooks, for merged cells and for following the pointer, and they are most of the time
 * that a page takes to draw. This row makes plain elements of them.
 */
export function BodyRow({ children, ...row }: ComponentProps<'tr'>): ReactNode {
  return (
    <tr {...row}>{'data-row-key' in row ? (children as ReactElement<Cell>[]).map(plainCell) : children}</tr>
  );
}
