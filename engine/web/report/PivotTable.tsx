import { type ReactNode, useMemo } from 'react';
import { spreadCells, spreadColumns } from '../../schema/view/pivot-table.ts';
import { ListTable, type ListTableProps } from '../list/ListTable.tsx';

/** A pivot's columns are known only from the reply. */
export function PivotTable({ page, list, ...props }: ListTableProps): ReactNode {
  const reply = list.rows.data;
  const spreadPage = useMemo(() => spreadColumns(page, reply?.pivot), [page, reply]);
  const data = useMemo(
    () => reply && { ...reply, list: reply.list.map(spreadCells), summary: spreadCells(reply.summary ?? {}) },
    [reply],
  );
  return <ListTable {...props} page={spreadPage} list={{ ...list, rows: { ...list.rows, data } }} />;
}
