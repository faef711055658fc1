import { useCallback } from 'react';
import { useApi } from './api.ts';

export type Send = <T>(method: 'GET' | 'POST' | 'PUT' | 'DELETE', url: string, body?: object) => Promise<T>;

/** Gives a function that calls the server as the user, with JSON both ways. It throws an `ApiError` if refused. */
export function useSend(): Send {
  const api = useApi();
  return useCallback((method, url, body) => api.call(url, { method, data: body }), [api]);
}
