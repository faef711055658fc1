import { startTransition, useEffect, useState } from 'react';

const ROW_HEIGHT = 32;
const MAX_ROWS_AT_ONCE = 50;

/**
 * For a long page, returns the rows that fill the window, and all rows once those are painted. A long page that follows
 * another is rendered whole, so that the window keeps its scroll position.
 */
export function useFirstRows<T>(rows: T[]): T[] {
  const { length } = rows;
  const [renderedCount, setRenderedCount] = useState(0);
  if (length < renderedCount) setRenderedCount(length);
  const count =
    length > MAX_ROWS_AT_ONCE ? Math.max(renderedCount, Math.ceil(window.innerHeight / ROW_HEIGHT)) : length;
  useEffect(() => {
    // A transition lets the browser paint and handle input first.
    if (count < length) startTransition(() => setRenderedCount(length));
  }, [count, length]);
  return rows.slice(0, count);
}
