import { keepPreviousData, type QueryFunctionContext, useQuery } from '@tanstack/react-query';
import { useCallback, useId, useState } from 'react';
import { type ApiError, inBackground, useApi } from './api.ts';
import { dropPrefetchedRows, findPrefetched, readOrTakePrefetched } from './prefetch.ts';
import { queryClient } from './query-client.ts';

export interface RequestState<T> {
  /** The previous result stays while the next one is loading, so that the screen does not flash. */
  data?: T;
  error?: ApiError;
  loading: boolean;
  reload: () => void;
}

type Loader<T> = (signal: AbortSignal, isPoll: boolean) => Promise<T>;

interface RequestOptions<T> {
  /** Returns a result that is shown until the first real one arrives. */
  getInitialData?: () => T | undefined;
  /** Loads again at this interval while the tab is visible. A poll shows no spinner, and no error over a result. */
  pollSeconds?: number;
}

/** TanStack Query treats `undefined` as a failure, so a loader's result is wrapped. */
interface Result<T> {
  value: T;
}

/**
 * The result of the latest `load`, which must be memoised. An earlier call that ends late is ignored.
 *
 * Each component has a query of its own, which is dropped when it unmounts. So a screen never shows what was loaded for
 * another screen or user, except through prefetch.ts.
 */
export function useRequest<T>(
  load: Loader<T> | undefined,
  { getInitialData, pollSeconds }: RequestOptions<T> = {},
): RequestState<T> {
  const [current, setCurrent] = useState({ load, version: 0 });
  if (current.load !== load) setCurrent({ load, version: current.version + 1 });
  const reload = useCallback(() => setCurrent((last) => ({ ...last, version: last.version + 1 })), []);

  const queryFn = async ({ queryKey, signal }: QueryFunctionContext): Promise<Result<T>> => {
    const state = queryClient.getQueryState<Result<T>>(queryKey);
    const isPoll = state !== undefined && state.dataUpdateCount + state.errorUpdateCount > 0;
    try {
      return { value: await (current.load as Loader<T>)(signal, isPoll) };
    } catch (error) {
      if (isPoll && state.data && !state.error) return state.data;
      throw error;
    }
  };
  const { data, error, isPending, isPlaceholderData } = useQuery<Result<T>, ApiError>(
    {
      queryKey: ['request', useId(), current.version],
      queryFn,
      enabled: current.load !== undefined,
      initialData() {
        const value = current.load === load ? getInitialData?.() : undefined;
        return value === undefined ? undefined : { value };
      },
      placeholderData: keepPreviousData,
      gcTime: 0,
      refetchInterval: pollSeconds ? pollSeconds * 1000 : false,
      // An automatic refetch would replace the values under an open form.
      refetchOnWindowFocus: false,
    },
    queryClient,
  );
  if (!load) return { loading: false, reload };
  if (error) return { error, loading: false, reload };
  return { data: data?.value, loading: isPending || isPlaceholderData, reload };
}

/** Reads JSON from a URL, again whenever the URL changes. Polling does not keep an idle session alive. */
export function useGet<T>(
  url: string | undefined,
  { pollSeconds }: Pick<RequestOptions<T>, 'pollSeconds'> = {},
): RequestState<T> {
  const api = useApi();
  const load = useCallback<Loader<T>>(
    (signal, isPoll) =>
      isPoll ? inBackground(api).call(url ?? '', { signal }) : readOrTakePrefetched(api, url ?? '', signal),
    [api, url],
  );
  const { reload: loadAgain, ...state } = useRequest(url === undefined ? undefined : load, {
    getInitialData: () => findPrefetched<T>(api, url ?? ''),
    pollSeconds,
  });
  const reload = useCallback(() => {
    dropPrefetchedRows();
    loadAgain();
  }, [loadAgain]);
  return { ...state, reload };
}
