import { noop } from 'lodash-es';
import { useEffect, useState } from 'react';
import { pollingApi, signedInApi, useApi } from './api.ts';
import { type RequestState, useGet } from './useRequest.ts';

/** Like `useGet`, and every so many seconds it quietly asks again. That does not keep an idle session alive. */
export function usePolledGet<T>(url: string | undefined, seconds: number | undefined): RequestState<T> {
  const api = useApi();
  const asked = useGet<T>(url);
  const { data, loading } = asked;
  const [polled, setPolled] = useState<{ over?: T; data: T }>();
  useEffect(() => {
    if (!url || !seconds || loading) return undefined;
    const controller = new AbortController();
    const { signal } = controller;
    const poll = (): void => {
      if (document.hidden) return;
      (api === signedInApi ? pollingApi : api)
        .call<T>(url, { signal })
        .then((fresh) => signal.aborted || setPolled({ over: data, data: fresh }), noop);
    };
    const timer = setInterval(poll, seconds * 1000);
    return () => {
      clearInterval(timer);
      controller.abort();
    };
  }, [api, url, seconds, data, loading]);
  return polled && data && polled.over === data ? { ...asked, data: polled.data } : asked;
}
