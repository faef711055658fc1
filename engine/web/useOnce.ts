import { useEffect, useRef } from 'react';

/** Runs when the component first appears, with the values that it then has. */
export function useOnce(work: () => void): void {
  const first = useRef(work);
  useEffect(() => first.current(), []);
}
