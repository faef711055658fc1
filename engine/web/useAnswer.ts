import { useCallback, useEffect, useState } from 'react';
import { type ApiError, useApi } from './api.ts';

export interface Answer<T> {
  /** While loading, the previous answer stays, so that the screen does not flash. */
  data?: T;
  error?: ApiError;
  loading: boolean;
  reload: () => void;
}

type Ask<T> = (signal: AbortSignal) => Promise<T>;

/** The answer to the latest `ask`, which must be memoised. An earlier one that comes late, or fails late, is dropped. */
export function useAnswer<T>(ask: Ask<T> | undefined): Answer<T> {
  const [round, setRound] = useState(0);
  const [last, setLast] = useState<{ ask?: Ask<T>; round?: number; data?: T; error?: ApiError }>({});
  useEffect(() => {
    const controller = new AbortController();
    const settle = (outcome: { data?: T; error?: ApiError }): void => {
      if (!controller.signal.aborted) setLast({ ask, round, ...outcome });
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

export function useGet<T>(url: string | undefined): Answer<T> {
  const api = useApi();
  const ask = useCallback((signal: AbortSignal) => api.call<T>(url ?? '', { signal }), [api, url]);
  return useAnswer(url === undefined ? undefined : ask);
}
