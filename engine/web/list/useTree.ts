import type { TableProps } from 'antd';
import { difference, map, without } from 'lodash-es';
import { useMemo, useState } from 'react';
import type { Json, Row } from '../../schema/json.ts';
import { buildTree } from '../../schema/build-tree.ts';

const NO_ROWS: Row[] = [];

/** The rows as the table takes them: nested if the page is a tree, with every branch open until it is closed. */
export function useTree(rows = NO_ROWS, parent?: string): Pick<TableProps<Row>, 'dataSource' | 'expandable'> {
  const [closed, setClosed] = useState<number[]>([]);
  const dataSource = useMemo(
    () =>
      parent
        ? buildTree<Row>(rows, parent, (row, children) =>
            children.length > 0 ? { ...row, children: children as Json } : row,
          )
        : rows,
    [rows, parent],
  );
  if (!parent) return { dataSource };
  return {
    dataSource,
    expandable: {
      expandedRowKeys: difference(map(rows, 'id'), closed),
      onExpand: (isOpen, { id }) => setClosed(isOpen ? without(closed, id) : [...closed, id]),
    },
  };
}
