import { groupBy } from 'lodash-es';
import type { Row } from './json.ts';

/** Builds a tree from flat rows. A row whose parent is not in the list becomes a root. */
export function nest<T>(rows: Row[], parent: string, nodeOf: (row: Row, children: T[]) => T): T[] {
  const ids = new Set(rows.map(({ id }) => id));
  const byParent = groupBy(rows, (row) => (ids.has(Number(row[parent])) ? row[parent] : 'root'));
  const below = (key: number | 'root'): T[] => (byParent[key] ?? []).map((row) => nodeOf(row, below(row.id)));
  return below('root');
}
