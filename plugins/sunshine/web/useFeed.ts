import { useEffect, useState } from 'react';
import { type ApiError, pollingApi, signedInApi, withParams } from 'qiping/web';
import { type Feed, FEED } from '../protocol.ts';

const POLL_MS = 5000;
const TIMEOUT_MS = 15_000;

/** If both are set, `feed` is the last one received and is out of date. */
interface FeedState {
  feed?: Feed;
  error?: ApiError;
}

/**
 * Polls a station's feed while the screen is open, even after errors. Only the first request keeps the session
 * active.
 */
export function useFeed(stationId: string | null): FeedState {
  const url = withParams(FEED, { StationId: stationId });
  const [last, setLast] = useState<FeedState & { url?: string }>({});
  useEffect(() => {
    let [isOpen, timer] = [true, 0];
    const poll = async (api = pollingApi): Promise<void> => {
      const controller = new AbortController();
      const deadline = setTimeout(() => controller.abort(), TIMEOUT_MS);
      const { feed, error }: FeedState = await api.call<Feed>(url, { signal: controller.signal }).then(
        (fresh) => ({ feed: fresh }),
        (failure: ApiError) => ({ error: failure }),
      );
      clearTimeout(deadline);
      if (!isOpen) return;
      // Remove data from the screen once the user may no longer see it.
      const isAccessLost = error?.status === 403 || error?.status === 404;
      setLast((previous) => ({
        url,
        error,
        feed: feed ?? (previous.url === url && !isAccessLost ? previous.feed : undefined),
      }));
      timer = window.setTimeout(() => void poll(), POLL_MS);
    };
    void poll(signedInApi);
    return () => {
      isOpen = false;
      clearTimeout(timer);
    };
  }, [url]);
  return last.url === url ? last : {};
}
