import { useCallback, useLayoutEffect, useRef } from 'react';

/**
 * Returns a function that never changes and calls the handler of the latest render, so that a memoised child can keep
 * it.
 */
export function useStableCallback<Given extends unknown[]>(
  handler: (...args: Given) => void,
): (...args: Given) => void {
  const latest = useRef(handler);
  useLayoutEffect(() => {
    latest.current = handler;
  });
  return useCallback((...args) => latest.current(...args), []);
}
