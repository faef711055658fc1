import { useEffect, useState } from 'react';
import { type ApiError, pollingApi, signedInApi, withParams } from 'qiping/web';
import { type Feed, FEED } from '../protocol.ts';

const POLL_MS = 5000;
const PATIENCE_MS = 15_000;

/** With both, the feed is the last that came and is no longer up to date. */
interface Watched {
  feed?: Feed;
  error?: ApiError;
}

/** Asks for a station's feed for as long as the screen is open, whatever fails. Only the first call is activity. */
export function useFeed(stationId: string | null): Watched {
  const url = withParams(FEED, { StationId: stationId });
  const [last, setLast] = useState<Watched & { url?: string }>({});
  useEffect(() => {
    let [isOpen, timer] = [true, 0];
    const ask = async (api = pollingApi): Promise<void> => {
      const controller = new AbortController();
      const deadline = setTimeout(() => controller.abort(), PATIENCE_MS);
      const { feed, error }: Watched = await api.call<Feed>(url, { signal: controller.signal }).then(
        (fresh) => ({ feed: fresh }),
        (failure: ApiError) => ({ error: failure }),
      );
      clearTimeout(deadline);
      if (!isOpen) return;
      // What the user may no longer see does not stay on the wall.
      const isWithdrawn = error?.status === 403 || error?.status === 404;
      setLast((before) => ({
        url,
        error,
        feed: feed ?? (before.url === url && !isWithdrawn ? before.feed : undefined),
      }));
      timer = window.setTimeout(() => void ask(), POLL_MS);
    };
    void ask(signedInApi);
    return () => {
      isOpen = false;
      clearTimeout(timer);
    };
  }, [url]);
  return last.url === url ? last : {};
}
