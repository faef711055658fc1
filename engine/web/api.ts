import { createContext, useContext } from 'react';
import request, { type RequestOptionsInit, type ResponseError } from 'umi-request';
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

async function apiErrorOf({ response, data }: ResponseError<unknown>): Promise<ApiError> {
  const body =
    data instanceof Blob ? ((await new Response(data).json().catch(() => undefined)) as unknown) : data;
  const status = response?.status ?? 0;
  const reply = body as Partial<ErrorReply> | undefined;
  return new ApiError(status, {
    code: 'unreachable',
    Message: t('无法连接服务器，请检查网络后重试'),
    ...(reply?.Message && reply),
  });
}

export class Api {
  constructor(private readonly sendsToken: boolean) {}

  async call<T>(url: string, options: RequestOptionsInit = {}): Promise<T> {
    const token = this.sendsToken ? storedToken.get() : null;
    const headers = {
      domain: location.hostname,
      'accept-language': language,
      ...(token && { authorization: `Bearer ${token}` }),
    };
    try {
      return await request<T>(url, { ...options, headers });
    } catch (cause) {
      const error = await apiErrorOf(cause as ResponseError<unknown>);
      if (error.status === 401 && this.sendsToken)
        window.dispatchEvent(new CustomEvent(SIGNED_OUT, { detail: error.message }));
      throw error;
    }
  }

  blob(url: string, options: RequestOptionsInit = {}): Promise<Blob> {
    return this.call<Blob>(url, { ...options, responseType: 'blob' });
  }
}

export const signedInApi = new Api(true);
/** A public page shows what the public sees, whoever is signed in. */
export const publicApi = new Api(false);

export const ApiContext = createContext(signedInApi);

export function useApi(): Api {
  return useContext(ApiContext);
}
