import { useEffect, useRef } from 'react';

/** Runs the effect once, when the component mounts. */
export function useOnce(work: () => void): void {
  const first = useRef(work);
  useEffect(() => first.current(), []);
}
