import { useRef, useState } from 'react';

/** Wraps an async action so that calls are ignored while it is running, for example on a double click. */
export function useAsyncAction<Args extends unknown[]>(
  action: (...args: Args) => Promise<unknown>,
): [run: (...args: Args) => void, isBusy: boolean] {
  const running = useRef(false);
  const [isBusy, setBusy] = useState(false);
  const run = (...args: Args): void => {
    if (running.current) return;
    running.current = true;
    setBusy(true);
    void action(...args).finally(() => {
      running.current = false;
      setBusy(false);
    });
  };
  return [run, isBusy];
}
