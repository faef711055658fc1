/**
 * Requests to a server that is in use. They are all GETs, and stay within the rate limit for callers without a token.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { PUBLIC_LIMITS } from '../server/http/authorize.ts';
import { authorizationHeader, type Target } from './page-under-test.ts';

const MINUTE = 60_000;
/** The limit applies to an IP address, so some of it is left for other users behind the same one. */
const REQUESTS_PER_MINUTE = PUBLIC_LIMITS.calls - 20;
const MAX_TRIES = 3;

export function createThrottledClient(origin: string): Required<Pick<Target, 'fetch' | 'limitRequests'>> {
  const requestTimes: number[] = [];

  async function waitForRateLimit(): Promise<void> {
    const time = Math.max(Date.now(), (requestTimes.at(-REQUESTS_PER_MINUTE) ?? 0) + MINUTE);
    requestTimes.push(time);
    await sleep(Math.max(0, time - Date.now()));
  }

  async function call(url: string, token: string | undefined, tries = MAX_TRIES): Promise<Response> {
    if (!token) await waitForRateLimit();
    const response = await fetch(origin + url, {
      headers: authorizationHeader(token),
      redirect: 'manual',
      signal: AbortSignal.timeout(MINUTE),
    }).catch((error: Error) => {
      const { message, code } = (error.cause ?? error) as NodeJS.ErrnoException;
      throw new Error(`No answer came from ${origin}: ${message.trim() || code}`);
    });
    if (response.status !== 429 || tries === 1) return response;
    await response.body?.cancel();
    await sleep(Math.min(Number(response.headers.get('retry-after')) * 1000 || MINUTE, MINUTE));
    return call(url, token, tries - 1);
  }

  return {
    fetch: (url, token) => call(url, token),
    async limitRequests(tab) {
      // A request may have to wait a minute for the rate limit.
      tab.setDefaultTimeout(2 * MINUTE);
      await tab.route(
        (url) => url.origin === origin,
        async (route, request) => {
          if (request.method() !== 'GET') return route.abort('accessdenied');
          if (request.resourceType() !== 'fetch' || request.headers().authorization) return route.continue();
          const response = await call(request.url().slice(origin.length), undefined).catch(() => undefined);
          if (!response) return route.abort();
          return route.fulfill({
            status: response.status,
            contentType: response.headers.get('content-type') ?? undefined,
            body: Buffer.from(await response.arrayBuffer()),
          });
        },
      );
    },
  };
}
