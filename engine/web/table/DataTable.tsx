import { memo, type ReactNode, useMemo } from 'react';
import type { Row } from '../../schema/json.ts';
import { type StyledColumn, styleColumns, type TableColumn, totalWidth } from './columns.ts';
import { type SortProps, TableHead } from './TableHead.tsx';
import { useFirstRows } from './useFirstRows.ts';
import { useScrollSync } from './useScrollSync.ts';
import './table.css';

interface Props extends SortProps {
  /** Memoise them, and a row is rendered again only when it changes. */
  columns: TableColumn[];
  rows: Row[];
  /** The property that identifies a row. */
  rowKey?: string;
  rowClassName?: (row: Row) => string | undefined;
  /** Renders the cells of a summary row, which stays in view under the header. */
  renderSummary?: (column: TableColumn) => ReactNode;
  bordered?: boolean;
}

const TableRow = memo(function TableRow({
  row,
  rowKey,
  columns,
  className,
}: {
  row: Row;
  rowKey: string;
  columns: StyledColumn[];
  className?: string;
}): ReactNode {
  return (
    <tr data-row-key={rowKey} className={className}>
      {columns.map(({ key, className: cellClassName, style, tooltip, render }) => (
        <td key={key} className={cellClassName} style={style} title={tooltip?.(row)}>
          {render(row)}
        </td>
      ))}
    </tr>
  );
});

/**
 * A table of plain elements, which keeps no state of its own. The header and the body are separate tables, because an
 * element cannot stick to the window from inside a container that scrolls sideways.
 */
export function DataTable({
  columns: declared,
  rows,
  rowKey = 'id',
  rowClassName,
  renderSummary,
  bordered,
  ...sorting
}: Props): ReactNode {
  const sortField = sorting.sort?.field;
  const columns = useMemo(() => styleColumns(declared, sortField), [declared, sortField]);
  const width = totalWidth(columns);
  const colgroup = (
    <colgroup>
      {columns.map((column) => (
        <col key={column.key} style={{ width: column.width }} />
      ))}
    </colgroup>
  );
  return (
    <div ref={useScrollSync()} className={bordered ? 'data-table bordered' : 'data-table'}>
      <div className="scroller table-header" tabIndex={-1}>
        <table style={{ width }}>
          {colgroup}
          <TableHead columns={columns} {...sorting} />
          {renderSummary && (
            <tfoot>
              <tr>
                {columns.map((column) => (
                  <td key={column.key} className={column.className} style={column.style}>
                    {renderSummary(column)}
                  </td>
                ))}
              </tr>
            </tfoot>
          )}
        </table>
      </div>
      <div className="scroller table-body">
        <table style={{ width }}>
          {colgroup}
          <tbody>
            {useFirstRows(rows).map((row) => {
              const key = String(row[rowKey]);
              return (
                <TableRow
                  key={key}
                  rowKey={key}
                  row={row}
                  columns={columns}
                  className={rowClassName?.(row)}
                />
              );
            })}
          </tbody>
        </table>
      </div>
      <div className="scroller table-scrollbar" tabIndex={-1} aria-hidden>
        <div style={{ width }} />
      </div>
    </div>
  );
}
