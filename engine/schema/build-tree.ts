import { groupBy } from 'lodash-es';
import type { Row } from './json.ts';

/** Builds a tree from flat rows. A row whose parent is not in the list becomes a root. */
export function buildTree<T>(rows: Row[], parent: string, buildNode: (row: Row, children: T[]) => T): T[] {
  const ids = new Set(rows.map(({ id }) => id));
  const byParent = groupBy(rows, (row) => (ids.has(Number(row[parent])) ? row[parent] : 'root'));
  const childrenOf = (key: number | 'root'): T[] =>
    (byParent[key] ?? []).map((row) => buildNode(row, childrenOf(row.id)));
  return childrenOf('root');
}
