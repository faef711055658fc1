import { takeWhile } from 'lodash-es';
import type { ReactNode } from 'react';
import type { StyledColumn } from './columns.ts';

export interface Sort {
  field: string;
  order: 'asc' | 'desc';
}

export interface SortProps {
  sort?: Sort;
  onSort?: (sort: Sort | undefined) => void;
}

const ARIA_SORT = { asc: 'ascending', desc: 'descending' } as const;

function HeaderCell({
  column,
  rowSpan,
  sort,
  onSort,
}: SortProps & { column: StyledColumn; rowSpan?: number }): ReactNode {
  const { key: field, title, className, style, sortable } = column;
  const order = sort?.field === field ? sort.order : undefined;
  // Each click moves on from unsorted to ascending, descending and unsorted again.
  const sortNext = (): void =>
    onSort?.(order === 'desc' ? undefined : { field, order: order ? 'desc' : 'asc' });
  const cell = { scope: 'col', className, style, rowSpan };
  if (!sortable) return <th {...cell}>{title}</th>;
  return (
    <th
      {...cell}
      tabIndex={0}
      aria-sort={order && ARIA_SORT[order]}
      onClick={sortNext}
      onKeyDown={({ key }) => key === 'Enter' && sortNext()}
    >
      <div className="sorter">
        <span>{title}</span>
      </div>
    </th>
  );
}

export function TableHead({ columns, ...sorting }: SortProps & { columns: StyledColumn[] }): ReactNode {
  const grouped = columns.filter(({ group }) => group);
  const renderTopCell = (column: StyledColumn, index: number): ReactNode => {
    const { key, group } = column;
    if (!group)
      return <HeaderCell key={key} column={column} rowSpan={grouped.length > 0 ? 2 : 1} {...sorting} />;
    return (
      columns[index - 1]?.group !== group && (
        <th key={key} scope="colgroup" colSpan={takeWhile(columns.slice(index), { group }).length}>
          {group}
        </th>
      )
    );
  };
  return (
    <thead>
      <tr>{columns.map(renderTopCell)}</tr>
      {grouped.length > 0 && (
        <tr>
          {grouped.map((column) => (
            <HeaderCell key={column.key} column={column} {...sorting} />
          ))}
        </tr>
      )}
    </thead>
  );
}
