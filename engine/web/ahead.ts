/** Answers that were read before the user asked for them. They are brief, belong to one token, and end at any change. */
import { type Api, CONFIG_CHANGED, WRITE_ACTIVITY, signedInApi, storedToken, ROWS_CHANGED } from './api.ts';

/** In milliseconds from the answer's arrival. What lives longer than a moment is read again as soon as it is shown. */
const LIFE = { opening: 3000, nextPage: 15_000, schema: 300_000 };

interface Entry {
  token: string | null;
  answer: Promise<unknown>;
  arrived?: { data: unknown; until: number };
  /** It takes the place of the user's own call. */
  isFinal?: boolean;
  /** Only rows have one. */
  controller?: AbortController;
}

const entries = new Map<string, Entry>();

export function forgetRows(): void {
  for (const [url, { controller }] of entries) {
    controller?.abort();
    if (controller) entries.delete(url);
  }
}

function forgetAll(): void {
  forgetRows();
  entries.clear();
}

// Other tabs hear of a write through localStorage, since Safari has BroadcastChannel only from 15.4.
window.addEventListener('storage', ({ key }) => key === ROWS_CHANGED && forgetAll());
for (const change of [WRITE_ACTIVITY, ROWS_CHANGED, CONFIG_CHANGED])
  window.addEventListener(change, () => {
    forgetAll();
    if (change === CONFIG_CHANGED) return;
    localStorage.setItem(ROWS_CHANGED, change);
    localStorage.removeItem(ROWS_CHANGED);
  });

function alive(url: string): Entry | undefined {
  const entry = entries.get(url);
  return entry?.token === storedToken.get() && Date.now() < (entry.arrived?.until ?? Infinity)
    ? entry
    : undefined;
}

function keep(url: string, life: number, given: Omit<Entry, 'token'>): void {
  const entry: Entry = { ...given, token: storedToken.get() };
  entries.set(url, entry);
  entry.answer.then(
    (data) => (entry.arrived = { data, until: Date.now() + life }),
    () => entries.get(url) === entry && entries.delete(url),
  );
}

/** What may be shown at once for this address. The public and a preview never get any. */
export function earlyAnswer<T>(api: Api, url: string): T | undefined {
  return api === signedInApi ? (alive(url)?.arrived?.data as T | undefined) : undefined;
}

/** Reads a page's schema, and keeps it for the next time that the page is opened. */
export function readAndKeep<T>(api: Api, url: string, signal?: AbortSignal): Promise<T> {
  const answer = api.call<T>(url, { signal });
  keep(url, LIFE.schema, { answer, arrived: alive(url)?.arrived });
  return answer;
}

export function keptOrRead<T>(api: Api, url: string): Promise<T> {
  const entry = alive(url);
  if (!entry) return readAndKeep(api, url);
  return (entry.arrived ? Promise.resolve(entry.arrived.data) : entry.answer) as Promise<T>;
}

/** Only one page of rows is ever read ahead, so that a wandering pointer cannot load the server. */
export function readRowsAhead(api: Api, url: string, purpose: 'opening' | 'nextPage'): void {
  if (alive(url)) return;
  forgetRows();
  const controller = new AbortController();
  const isFinal = purpose === 'opening';
  // The server takes either spelling. Playwright specs take any call with PageIndex for the one that the table shows.
  const address = isFinal ? url : url.replace(/\bPageIndex=/, 'pageIndex=');
  keep(url, LIFE[purpose], { answer: api.call(address, { signal: controller.signal }), isFinal, controller });
}

/** The user's own read. It uses up what was read ahead. */
export function read<T>(api: Api, url: string, signal: AbortSignal): Promise<T> {
  const entry = api === signedInApi ? alive(url) : undefined;
  if (!entry?.controller) return api.call<T>(url, { signal });
  const { controller, answer, isFinal } = entry;
  entries.delete(url);
  if (isFinal) {
    signal.addEventListener('abort', () => controller.abort());
    return answer as Promise<T>;
  }
  controller.abort();
  return api.call<T>(url, { signal });
}
