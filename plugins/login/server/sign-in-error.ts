import {
  type Message,
  msg,
  paramsWithBody,
  type RequestContext,
  type RequestParams,
  type Route,
} from 'qiping/plugin';
import type { SignInErrorReply } from '../protocol.ts';

/** A failed or incomplete sign-in. The specification's clients read `succeded` and `errorMessage`. */
export class SignInError extends Error {
  readonly phrase: Message;

  constructor(
    message: string | Message,
    readonly code: SignInErrorReply['code'] = 'loginFailed',
    readonly details: Partial<SignInErrorReply> = {},
  ) {
    super(code);
    this.phrase = typeof message === 'string' ? msg(message) : message;
  }
}

export const wrongPassword = (): SignInError => new SignInError('用户名或密码错误，请重新登录');

export function withSignInErrors(
  handle: (context: RequestContext, given: RequestParams) => Promise<object>,
): Route['handle'] {
  return async (context) => {
    try {
      return await handle(context, paramsWithBody(context));
    } catch (error) {
      if (!(error instanceof SignInError)) throw error;
      const message = context.t(error.phrase);
      context.reply.status(error.code === 'locked' ? 429 : 400);
      return { ...error.details, succeded: false, errorMessage: message, code: error.code, Message: message };
    }
  };
}
