import { useCallback, useLayoutEffect, useRef } from 'react';

/** One function for good, which calls the handler of the latest drawing. A memoised child can keep it. */
export function useLatest<Given extends unknown[]>(
  handler: (...given: Given) => void,
): (...given: Given) => void {
  const latest = useRef(handler);
  useLayoutEffect(() => {
    latest.current = handler;
  });
  return useCallback((...given) => latest.current(...given), []);
}
