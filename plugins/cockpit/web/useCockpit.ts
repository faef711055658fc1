/** The wall's behaviour: what is selected, the cycle through the regions, and what happens when the server is away. */
import { App } from 'antd';
import { findIndex } from 'lodash-es';
import { useCallback, useEffect, useRef, useState } from 'react';
import { pollingApi, signedInApi, unreachableError } from 'qiping/web';
import type { Selection } from '../protocol.ts';
import { read, type Reading } from './reading.ts';

const CYCLE_MS = 10_000;
/** A server that has not answered by then is taken to be away. */
const PATIENCE_MS = 15_000;

interface Wish {
  selection: Selection;
  /** By the user, and not by the cycle. Only that counts as activity. */
  isAsked: boolean;
  since: number;
}

export interface Cockpit {
  /** The latest that arrived. */
  reading?: Reading;
  /** Why that is out of date, if it is. */
  error?: Error;
  /** The reading's, or the user's choice while its figures are on their way. */
  selection: Selection;
  isLoading: boolean;
  select: (selection: Selection) => void;
}

const wishFor = (selection: Selection, isAsked: boolean): Wish => ({
  selection,
  isAsked,
  since: performance.now(),
});

/** The whole area has its turn after the last division. */
function following({ selection, divisions }: Reading): Selection {
  const index = findIndex(divisions, ({ divisionCode }) => divisionCode === selection.DivisionCode);
  return { ...selection, DivisionCode: divisions[index + 1]?.divisionCode };
}

export function useCockpit(first: Selection, isCycling: boolean): Cockpit {
  const { message } = App.useApp();
  const [wish, setWish] = useState(() => wishFor(first, true));
  const [{ answered, reading, error }, setOutcome] = useState<
    Pick<Cockpit, 'reading' | 'error'> & { answered?: Wish }
  >({});
  const last = useRef<Reading>();

  useEffect(() => {
    const controller = new AbortController();
    const end = (): void => {
      clearTimeout(deadline);
      controller.abort();
    };
    const settle = (fresh?: Reading, failure?: Error): void => {
      if (controller.signal.aborted) return;
      end();
      if (failure && wish.isAsked && last.current)
        void message.error({ key: 'cockpit', content: failure.message });
      last.current = fresh ?? last.current;
      setOutcome({ answered: wish, reading: last.current, error: failure });
    };
    const deadline = setTimeout(() => settle(undefined, unreachableError()), PATIENCE_MS);
    read(wish.isAsked ? signedInApi : pollingApi, wish.selection, controller.signal, last.current).then(
      (fresh) => settle(fresh),
      (failure: Error) => settle(undefined, failure),
    );
    return end;
  }, [wish, message]);

  // The next step waits for this one's answer, so that a slow server is never asked faster than it answers.
  const isLoading = answered !== wish;
  useEffect(() => {
    if (isLoading) return undefined;
    const next = reading && !error && isCycling ? following(reading) : wish.selection;
    const timer = setTimeout(() => setWish(wishFor(next, false)), wish.since + CYCLE_MS - performance.now());
    return () => clearTimeout(timer);
  }, [wish, isLoading, reading, error, isCycling]);

  const select = useCallback((selection: Selection) => setWish(wishFor(selection, true)), []);
  const isAwaited = isLoading && wish.isAsked;
  return {
    reading,
    error,
    selection: isAwaited || !reading ? wish.selection : reading.selection,
    isLoading: isAwaited,
    select,
  };
}
