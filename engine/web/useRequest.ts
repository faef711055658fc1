import { isEqual } from 'lodash-es';
import { useCallback, useEffect, useMemo, useState } from 'react';
import { earlyAnswer, forgetRows, read } from './ahead.ts';
import { type ApiError, useApi } from './api.ts';

export interface RequestState<T> {
  /** While loading, the previous answer stays, so that the screen does not flash. */
  data?: T;
  error?: ApiError;
  loading: boolean;
  reload: () => void;
}

type Ask<T> = (signal: AbortSignal) => Promise<T>;

/**
 * The answer to the latest `ask`, which must be memoised. An earlier one that comes late, or fails late, is dropped.
 * An `early` answer is shown until the first real one comes.
 */
export function useRequest<T>(ask: Ask<T> | undefined, early?: T): RequestState<T> {
  const [round, setRound] = useState(0);
  const [last, setLast] = useState<{ ask?: Ask<T>; round?: number; data?: T; error?: ApiError }>({});
  if (ask && early && last.ask !== ask) setLast({ ask, round, data: early });
  useEffect(() => {
    const controller = new AbortController();
    const settle = (outcome: { data?: T; error?: ApiError }): void => {
      const next = { ask, round, ...outcome };
      // An answer that only confirms the early one draws nothing again.
      if (!controller.signal.aborted) setLast((shown) => (isEqual(shown, next) ? shown : next));
    };
    ask?.(controller.signal).then(
      (data) => settle({ data }),
      (error: ApiError) => settle({ error }),
    );
    return () => controller.abort();
  }, [ask, round]);
  const reload = useCallback(() => setRound((previous) => previous + 1), []);
  if (!ask) return { loading: false, reload };
  const loading = last.ask !== ask || last.round !== round;
  return { data: last.data, error: loading ? undefined : last.error, loading, reload };
}

export function useGet<T>(url: string | undefined): RequestState<T> {
  const api = useApi();
  const ask = useCallback((signal: AbortSignal) => read<T>(api, url ?? '', signal), [api, url]);
  const early = useMemo(() => earlyAnswer<T>(api, url ?? ''), [api, url]);
  const answer = useRequest(url === undefined ? undefined : ask, early);
  const { reload: askAgain } = answer;
  const reload = useCallback(() => {
    forgetRows();
    askAgain();
  }, [askAgain]);
  return { ...answer, reload };
}
