import { useEffect } from 'react';

/** `listener` must be memoised. */
export function useWindowEvent<E extends Event>(name: string, listener: (event: E) => void): void {
  useEffect(() => {
    window.addEventListener(name, listener as EventListener);
    return () => window.removeEventListener(name, listener as EventListener);
  }, [name, listener]);
}
