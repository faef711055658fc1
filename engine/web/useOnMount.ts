import { useEffect, useRef } from 'react';

/** Runs the effect once, when the component mounts. */
export function useOnMount(effect: () => void): void {
  const first = useRef(effect);
  useEffect(() => first.current(), []);
}
