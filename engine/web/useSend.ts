import { useCallback } from 'react';
import { useApi } from './api.ts';

export type Send = <T>(method: 'GET' | 'POST' | 'PUT' | 'DELETE', url: string, body?: object) => Promise<T>;

/**
 * Returns a function that calls the server as the user, sending and receiving JSON. A failed call throws an
 * `ApiError`.
 */
export function useSend(): Send {
  const api = useApi();
  return useCallback((method, url, body) => api.call(url, { method, data: body }), [api]);
}
