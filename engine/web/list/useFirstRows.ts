import { startTransition, useEffect, useMemo, useState } from 'react';
import type { Row } from '../../schema/json.ts';

const ROW_HEIGHT = 32;
const MOST_AT_ONCE = 50;

/** Of a long page, the rows that fill the window, and once those are painted all. A long page that follows another is drawn whole, so that it keeps its scroll. */
export function useFirstRows(rows: readonly Row[] | undefined): readonly Row[] | undefined {
  const length = rows?.length ?? 0;
  const [drawn, setDrawn] = useState(0);
  if (length < drawn) setDrawn(length);
  const count = length > MOST_AT_ONCE ? Math.max(drawn, Math.ceil(window.innerHeight / ROW_HEIGHT)) : length;
  useEffect(() => {
    // A transition gives way to the browser and to the user.
    if (count < length) startTransition(() => setDrawn(length));
  }, [count, length]);
  return useMemo(() => (count < length ? rows?.slice(0, count) : rows), [rows, count, length]);
}
