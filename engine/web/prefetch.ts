/** The cache of replies that are read before a screen needs them. */
import { CancelledError, type QueryKey } from '@tanstack/react-query';
import { noop } from 'lodash-es';
import { type Api, CONFIG_CHANGED, ROWS_CHANGED, signedInApi, storedToken, WRITE_ACTIVITY } from './api.ts';
import { queryClient } from './query-client.ts';

/**
 * How long each kind of reply may be shown, in milliseconds from its arrival. The rows that a list opens with replace
 * the list's own call. The other two kinds live longer, so they are read again as soon as they are shown.
 */
const LIFETIMES = { opening: 3000, nextPage: 15_000, schema: 300_000 };

type Kind = keyof typeof LIFETIMES;

const ROW_KINDS = ['opening', 'nextPage'] as const;

/** The URLs of the prefetches that a screen is waiting for. */
const awaitedUrls = new Set<string>();

/** The token is part of the key, so that no user is shown a reply to another. */
const cacheKey = (kind: Kind, url: string): QueryKey => ['prefetch', kind, storedToken.get(), url];

function fetchIntoCache<T>(kind: Kind, api: Api, url: string, staleTime = LIFETIMES[kind]): Promise<T> {
  return queryClient.query({
    queryKey: cacheKey(kind, url),
    queryFn: ({ signal }) => api.call<T>(url, { signal }),
    staleTime,
    gcTime: LIFETIMES[kind],
  });
}

function findFreshReply(kind: Kind, url: string): unknown {
  const state = queryClient.getQueryState(cacheKey(kind, url));
  return state?.status === 'success' && Date.now() < state.dataUpdatedAt + LIFETIMES[kind]
    ? state.data
    : undefined;
}

function isFreshOrLoading(kind: Kind, url: string): boolean {
  return (
    findFreshReply(kind, url) !== undefined || queryClient.isFetching({ queryKey: cacheKey(kind, url) }) > 0
  );
}

/** A write cancels every prefetch. A screen that was waiting for one then makes its own call. */
function orCallAgain<T>(reply: Promise<T>, api: Api, url: string, signal: AbortSignal): Promise<T> {
  return reply.catch((error: unknown) => {
    if (error instanceof CancelledError && !signal.aborted) return api.call<T>(url, { signal });
    throw error;
  });
}

/** The reply that can be shown at once for this URL. The public and the designer's preview never get one. */
export function findPrefetched<T>(api: Api, url: string): T | undefined {
  if (api !== signedInApi) return undefined;
  return [...ROW_KINDS, 'schema' as const].map((kind) => findFreshReply(kind, url)).find(Boolean) as
    T | undefined;
}

export function prefetchSchema<T>(api: Api, url: string): Promise<T> {
  return fetchIntoCache('schema', api, url);
}

/** Reads a page's schema from the server, and caches it for the next time that the page is opened. */
export function readSchema<T>(api: Api, url: string, signal: AbortSignal): Promise<T> {
  return orCallAgain(fetchIntoCache<T>('schema', api, url, 0), api, url, signal);
}

export function dropPrefetchedRows(): void {
  for (const kind of ROW_KINDS)
    queryClient.removeQueries({
      queryKey: ['prefetch', kind],
      predicate: ({ queryKey }) => !awaitedUrls.has(String(queryKey[3])),
    });
}

/**
 * Only one page of rows is prefetched at a time, so that moving the pointer over many links cannot overload the
 * server.
 */
export function prefetchRows(api: Api, url: string, kind: (typeof ROW_KINDS)[number]): void {
  if (ROW_KINDS.some((each) => isFreshOrLoading(each, url))) return;
  dropPrefetchedRows();
  fetchIntoCache(kind, api, url).catch(noop);
}

/** A screen's own read. If the rows that it opens with were prefetched, it uses those, once. */
export function readOrTakePrefetched<T>(api: Api, url: string, signal: AbortSignal): Promise<T> {
  if (api !== signedInApi || !isFreshOrLoading('opening', url)) return api.call<T>(url, { signal });
  const queryKey = cacheKey('opening', url);
  const release = (): void => {
    awaitedUrls.delete(url);
    queryClient.removeQueries({ queryKey });
  };
  awaitedUrls.add(url);
  signal.addEventListener('abort', release);
  return orCallAgain(fetchIntoCache<T>('opening', api, url), api, url, signal).finally(
    () => signal.aborted || release(),
  );
}

function dropAll(): void {
  queryClient.removeQueries({ queryKey: ['prefetch'] });
}

/** Other tabs learn of a write through localStorage, because Safari has BroadcastChannel only from 15.4. */
function dropAllInEveryTab(): void {
  dropAll();
  localStorage.setItem(ROWS_CHANGED, 'true');
  localStorage.removeItem(ROWS_CHANGED);
}

window.addEventListener(WRITE_ACTIVITY, dropAllInEveryTab);
window.addEventListener(ROWS_CHANGED, dropAllInEveryTab);
window.addEventListener(CONFIG_CHANGED, dropAll);
window.addEventListener('storage', ({ key }) => key === ROWS_CHANGED && dropAll());
