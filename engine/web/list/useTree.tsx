import { xor } from 'lodash-es';
import { useMemo, useState } from 'react';
import type { Row } from '../../schema/json.ts';
import { buildTree } from '../../schema/build-tree.ts';
import { t } from '../language.ts';
import type { TableColumn } from '../table/columns.ts';

const INDENT = 15;

interface TreeNode {
  row: Row;
  children: TreeNode[];
}

interface VisibleNode extends TreeNode {
  depth: number;
}

function listVisible(nodes: TreeNode[], collapsedIds: number[], depth = 0): VisibleNode[] {
  return nodes.flatMap((node) => [
    { ...node, depth },
    ...(collapsedIds.includes(node.row.id) ? [] : listVisible(node.children, collapsedIds, depth + 1)),
  ]);
}

/**
 * On a tree page, puts each row under its parent and gives the first column an indent and a button that collapses the
 * branch. Every branch starts expanded. Without `parentField`, the rows and columns are returned unchanged.
 */
export function useTree(
  rows: Row[],
  columns: TableColumn[],
  parentField: string | undefined,
): { rows: Row[]; columns: TableColumn[] } {
  const [collapsedIds, setCollapsedIds] = useState<number[]>([]);
  const tree = useMemo(() => {
    const [first, ...others] = columns;
    if (!parentField || !first) return undefined;
    const roots = buildTree<TreeNode>(rows, parentField, (row, children) => ({ row, children }));
    const nodes = new Map(listVisible(roots, collapsedIds).map((node) => [node.row, node]));
    const render: TableColumn['render'] = (row) => {
      const { depth, children } = nodes.get(row) as VisibleNode;
      const isExpanded = !collapsedIds.includes(row.id);
      return (
        <>
          <button
            type="button"
            className="tree-toggle"
            style={{ marginLeft: depth * INDENT }}
            disabled={children.length === 0}
            aria-expanded={isExpanded}
            aria-label={isExpanded ? t('收起') : t('展开')}
            onClick={() => setCollapsedIds(xor(collapsedIds, [row.id]))}
          />
          {first.render(row)}
        </>
      );
    };
    return { rows: [...nodes.keys()], columns: [{ ...first, render }, ...others] };
  }, [rows, columns, parentField, collapsedIds]);
  return tree ?? { rows, columns };
}
