import { type Phrase, phrase } from '../../../engine/schema/phrase.ts';
import { type Call, paramsWithBody, type Route } from '../../../engine/server/http/call.ts';
import type { Params } from '../../../engine/server/query/params.ts';
import type { DenialReply } from '../protocol.ts';

/** A sign-in that does not go on. The specification's clients read `succeded` and `errorMessage`. */
export class Denial extends Error {
  readonly phrase: Phrase;

  constructor(
    message: string | Phrase,
    readonly code: DenialReply['code'] = 'loginFailed',
    readonly more: Partial<DenialReply> = {},
  ) {
    super(code);
    this.phrase = typeof message === 'string' ? phrase(message) : message;
  }
}

export const wrongPassword = (): Denial => new Denial('用户名或密码错误，请重新登录');

export function denying(handle: (call: Call, given: Params) => Promise<object>): Route['handle'] {
  return async (call) => {
    try {
      return await handle(call, paramsWithBody(call));
    } catch (error) {
      if (!(error instanceof Denial)) throw error;
      const message = call.t(error.phrase);
      call.reply.status(error.code === 'locked' ? 429 : 400);
      return { ...error.more, succeded: false, errorMessage: message, code: error.code, Message: message };
    }
  };
}
