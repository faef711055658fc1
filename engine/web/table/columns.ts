import { compact, sumBy } from 'lodash-es';
import type { CSSProperties, ReactNode } from 'react';
import type { Row } from '../../schema/json.ts';

export interface TableColumn {
  key: string;
  title: ReactNode;
  /** In pixels. All columns grow in proportion when the table has room to spare. */
  width: number;
  /** The class of its header and of its cells. */
  className?: string;
  /** Neighbours with the same group share a header above their own. */
  group?: string;
  /** Keeps a leading or trailing column in view while the table scrolls sideways. */
  fixed?: 'left' | 'right';
  sortable?: boolean;
  render: (row: Row) => ReactNode;
  /** The full text of a cell that may be cut short. */
  tooltip?: (row: Row) => string;
}

export interface StyledColumn extends TableColumn {
  style?: CSSProperties;
}

export function totalWidth(columns: { width: number }[]): number {
  return sumBy(columns, 'width');
}

/**
 * Marks the sorted column, and gives each fixed column its offset. Nothing has to be measured, because a table scrolls
 * only when its columns have exactly their declared widths.
 */
export function styleColumns(columns: TableColumn[], sortField?: string): StyledColumn[] {
  return columns.map((column, index) => {
    const { key, fixed } = column;
    const className = compact([column.className, key === sortField && 'sorted']).join(' ');
    if (!fixed) return { ...column, className };
    const outer = fixed === 'left' ? columns.slice(0, index) : columns.slice(index + 1);
    const isInnermost = columns[fixed === 'left' ? index + 1 : index - 1]?.fixed !== fixed;
    return {
      ...column,
      className: compact([className, `fixed-${fixed}`, isInnermost && 'fixed-edge']).join(' '),
      style: { [fixed]: totalWidth(outer) },
    };
  });
}
