import { createContext, useContext } from 'react';
import request, { type RequestOptionsInit } from 'umi-request';
import type { ErrorReply } from '../schema/view/views.ts';
import { language, t } from './language.ts';

export const storedToken = {
  get: (): string | null => localStorage.getItem('token'),
  set: (token: string): void => localStorage.setItem('token', token),
  clear: (): void => localStorage.removeItem('token'),
};

/** Its message is fit to show to the user. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly reply: ErrorReply,
  ) {
    super(reply.Message);
  }
}

/** Fired on the window, with the server's message, when the token is refused. */
export const SIGNED_OUT = 'qiping:signed-out';

export function unreachable(): ApiError {
  return new ApiError(0, { code: 'unreachable', Message: t('无法连接服务器，请检查网络后重试') });
}

function orUnreachable<T>(reading: Promise<T>): Promise<T> {
  return reading.catch(() => Promise.reject(unreachable()));
}

export class Api {
  constructor(private readonly sendsToken: boolean) {}

  /** The response to a call that succeeded, with its body unread. Anything else is an ApiError. */
  async response(url: string, options: RequestOptionsInit = {}): Promise<Response> {
    const token = this.sendsToken ? storedToken.get() : null;
    const headers = {
      domain: location.hostname,
      'accept-language': language,
      ...(token && { authorization: `Bearer ${token}` }),
    };
    const response = await orUnreachable(
      request<Response>(url, { ...options, headers, parseResponse: false }),
    );
    if (response.ok) return response;
    const error = new ApiError(response.status, await orUnreachable(response.json() as Promise<ErrorReply>));
    if (error.status === 401 && this.sendsToken)
      window.dispatchEvent(new CustomEvent(SIGNED_OUT, { detail: error.message }));
    throw error;
  }

  async call<T>(url: string, options?: RequestOptionsInit): Promise<T> {
    return orUnreachable((await this.response(url, options)).json() as Promise<T>);
  }

  async blob(url: string, options?: RequestOptionsInit): Promise<Blob> {
    return orUnreachable((await this.response(url, options)).blob());
  }
}

export const signedInApi = new Api(true);
/** A public page shows what the public sees, whoever is signed in. */
export const publicApi = new Api(false);

export const ApiContext = createContext(signedInApi);

export function useApi(): Api {
  return useContext(ApiContext);
}
