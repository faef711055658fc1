import { createContext, useContext } from 'react';
import request from 'umi-request';
import {
  IDEMPOTENCY_HEADER,
  POLLING_HEADER,
  REVISION_HEADER,
  SESSION_SECONDS_HEADER,
} from '../schema/protocol.ts';
import type { ErrorReply } from '../schema/view/views.ts';
import { ApiError } from './api-error.ts';
import { IdempotencyKey } from './idempotency-key.ts';
import { language, t } from './language.ts';

const [TOKEN, MANAGER_TOKEN] = ['token', 'waitingToken'];

/**
 * The session's token. While a manager impersonates a user, the manager's own token is kept under a second key, and is
 * removed when the impersonated session ends.
 */
export const storedToken = {
  get: (): string | null => localStorage.getItem(TOKEN),
  set(token: string): void {
    localStorage.removeItem(MANAGER_TOKEN);
    localStorage.setItem(TOKEN, token);
  },
  clear: (): void => [MANAGER_TOKEN, TOKEN].forEach((key) => localStorage.removeItem(key)),
  push(token: string): void {
    localStorage.setItem(MANAGER_TOKEN, storedToken.get() ?? '');
    localStorage.setItem(TOKEN, token);
  },
  /** Restores the manager's own token, and returns whether there was one. */
  pop(): boolean {
    const managerToken = localStorage.getItem(MANAGER_TOKEN);
    if (managerToken) storedToken.set(managerToken);
    return Boolean(managerToken);
  },
};

export { ApiError };

/** Fired on the window, with the server's message, when the token is refused. */
export const SIGNED_OUT = 'qiping:signed-out';

/** Fired on the window when a reply shows that an administrator has changed the configuration. */
export const CONFIG_CHANGED = 'qiping:reconfigured';

/** Fired on the window when the user has changed rows. */
export const ROWS_CHANGED = 'qiping:written';

/** Fired on the window when a call other than a GET is sent, and again when it succeeds or fails. */
export const WRITE_ACTIVITY = 'qiping:sending';

/** Fired on the window when a reply says how many seconds the session has left if it stays idle. */
export const SESSION_SECONDS = 'qiping:session-seconds';

let lastActivityTime = 0;

/** The time of the last call that kept the session alive. */
export const getLastActivityTime = (): number => lastActivityTime;

let pausedReads: (() => void)[] | undefined;

/**
 * While the sign-in overlay covers a page, that page sends nothing, because the stored token may be another user's. Its
 * reads wait. Its writes fail, so that the user reviews them before sending them again.
 */
export const pausedCalls = {
  isOn: (): boolean => pausedReads !== undefined,
  start: (): void => void (pausedReads ??= []),
  end(): void {
    for (const proceed of pausedReads ?? []) proceed();
    pausedReads = undefined;
  },
};

function notSentError(): ApiError {
  return new ApiError(401, {
    code: 'unauthorized',
    Message: t('登录曾经过期，这次操作没有执行，请再提交一次'),
  });
}

let revision: number | undefined;

function trackRevision({ headers }: Response): void {
  const latest = Number(headers.get(REVISION_HEADER));
  if (!latest || latest <= (revision ?? 0)) return;
  if (revision !== undefined) window.dispatchEvent(new Event(CONFIG_CHANGED));
  revision = latest;
}

export function unreachableError(): ApiError {
  return new ApiError(0, { code: 'unreachable', Message: t('无法连接服务器，请检查网络后重试') });
}

function mapNetworkError<T>(reading: Promise<T>): Promise<T> {
  return reading.catch(() => Promise.reject(unreachableError()));
}

export function readJson<T>(response: Response): Promise<T> {
  return mapNetworkError(response.json() as Promise<T>);
}

export interface CallOptions {
  /** GET by default. */
  method?: string;
  /** The body: a `FormData`, or a value that is sent as JSON. */
  data?: unknown;
  signal?: AbortSignal;
  idempotencyKey?: string;
}

export class Api {
  /** The last write and its idempotency key, which is replaced when the write succeeds. */
  private lastWrite?: { request: string; key: IdempotencyKey };

  constructor(
    private readonly sendsToken: boolean,
    private readonly headers: Record<string, string> = {},
    private readonly canBePaused = sendsToken,
  ) {}

  /** Returns the response of a successful call with its body unread, and throws an ApiError otherwise. */
  async response(url: string, options: CallOptions = {}): Promise<Response> {
    const isPaused = (): boolean => this.canBePaused && pausedCalls.isOn();
    if (!isPaused())
      try {
        return await this.send(url, options);
      } catch (error) {
        if (!isPaused() || (error as ApiError).status !== 401) throw error;
      }
    if ((options.method ?? 'GET') !== 'GET' || POLLING_HEADER in this.headers) throw notSentError();
    await new Promise<void>((proceed) => pausedReads?.push(proceed) ?? proceed());
    return this.response(url, options);
  }

  /** The headers of every call. */
  buildHeaders(): Record<string, string> {
    const token = this.sendsToken ? storedToken.get() : null;
    return {
      domain: location.hostname,
      'accept-language': language,
      ...(token && { authorization: `Bearer ${token}` }),
      ...this.headers,
    };
  }

  private async send(url: string, { idempotencyKey, ...options }: CallOptions): Promise<Response> {
    const token = this.sendsToken ? storedToken.get() : null;
    if (token && !(POLLING_HEADER in this.headers)) lastActivityTime = Date.now();
    const headers = {
      ...this.buildHeaders(),
      ...(idempotencyKey && { [IDEMPOTENCY_HEADER]: idempotencyKey }),
    };
    const notifyWrite = (): unknown =>
      (options.method ?? 'GET') === 'GET' || window.dispatchEvent(new Event(WRITE_ACTIVITY));
    notifyWrite();
    const response = await mapNetworkError(
      request<Response>(url, { ...options, headers, parseResponse: false }),
    ).finally(notifyWrite);
    trackRevision(response);
    const seconds = response.headers.get(SESSION_SECONDS_HEADER);
    if (seconds) window.dispatchEvent(new CustomEvent(SESSION_SECONDS, { detail: Number(seconds) }));
    if (response.ok) return response;
    // A proxy's error page is not our JSON, so it is reported as an unreachable server.
    const reply = await (response.json() as Promise<ErrorReply | null>).catch(() => null);
    const error = new ApiError(response.status, reply?.Message ? reply : unreachableError().reply);
    // A late 401 for an earlier token must not end the session that has replaced it.
    if (error.status === 401 && this.sendsToken && token === (storedToken.get() ?? token))
      window.dispatchEvent(new CustomEvent(SIGNED_OUT, { detail: error.message }));
    throw error;
  }

  /** Any call but a GET carries an idempotency key. */
  async call<T>(url: string, options: CallOptions = {}): Promise<T> {
    if ((options.method ?? 'GET') !== 'GET' && !options.idempotencyKey) return this.write(url, options);
    return readJson(await this.response(url, options));
  }

  /** Sends a call with an idempotency key whatever its method, because a GET can start a job. */
  write<T>(url: string, options: CallOptions = {}): Promise<T> {
    return this.keyFor(url, options).send((idempotencyKey) =>
      this.call<T>(url, { ...options, idempotencyKey }),
    );
  }

  /** A write that is repeated straight after it failed is a retry, and reuses its key. Forms manage their own keys. */
  private keyFor(url: string, { method, data }: CallOptions): IdempotencyKey {
    if (data instanceof FormData) return new IdempotencyKey();
    const request = JSON.stringify([method, url, data]);
    if (this.lastWrite?.request !== request) this.lastWrite = { request, key: new IdempotencyKey() };
    return this.lastWrite.key;
  }

  async blob(url: string, options?: CallOptions): Promise<Blob> {
    return mapNetworkError((await this.response(url, options)).blob());
  }
}

export const signedInApi = new Api(true);
/** For calls that the user did not ask for. They do not keep the session alive. */
export const pollingApi = new Api(true, { [POLLING_HEADER]: 'true' });

/** For the calls that restore a session while the page's own calls are paused. */
export const sessionApi = new Api(true, {}, false);

/** A public page shows what the public sees, whoever is signed in. */
export const publicApi = new Api(false);

/** The same API for a call that the user did not ask for. */
export function inBackground(api: Api): Api {
  return api === signedInApi ? pollingApi : api;
}

export const ApiContext = createContext(signedInApi);

export function useApi(): Api {
  return useContext(ApiContext);
}
