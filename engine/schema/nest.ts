import { groupBy } from 'lodash-es';
import type { Row } from './json.ts';

/** Makes a tree of rows. One whose parent is not among them is a root. */
export function nest<T>(rows: Row[], parent: string, nodeOf: (row: Row, children: T[]) => T): T[] {
  const ids = new Set(rows.map(({ id }) => id));
  const byParent = groupBy(rows, (row) => (ids.has(Number(row[parent])) ? row[parent] : 'root'));
  const below = (key: number | 'root'): T[] => (byParent[key] ?? []).map((row) => nodeOf(row, below(row.id)));
  return below('root');
}
