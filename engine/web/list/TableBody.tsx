import { type ComponentProps, type ReactNode, startTransition, useEffect, useState } from 'react';

/**
 * The table's first row is an invisible one that measures the columns, and then has the whole table drawn again.
 * The columns' declared widths do until the rows are painted.
 */
export function TableBody({ children, ...body }: ComponentProps<'tbody'>): ReactNode {
  const [measuring, rows] = children as ReactNode[];
  const [isPainted, setPainted] = useState(false);
  useEffect(() => startTransition(() => setPainted(true)), []);
  return (
    <tbody {...body}>
      {isPainted && measuring}
      {rows}
    </tbody>
  );
}
