import { ApiError } from './api-error.ts';
import { t } from './language.ts';

/** The reply was lost, or the server says that an earlier try was saved or may have been. */
const MAYBE_SAVED_CODES = ['unreachable', 'outcomeUnknown', 'alreadySaved'];

/** The server sends these statuses before it looks the key up, so they say nothing about an earlier attempt. */
const REJECTED_BEFORE_LOOKUP = [401, 429];

/** `crypto.randomUUID` needs HTTPS. */
const randomKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-');

/** Identifies one write until it succeeds, so that the user can retry it without saving twice. */
export class IdempotencyKey {
  private value = randomKey();
  private hasLostReply = false;

  /** `request` must put the key into its call, and read the reply to its end. */
  async send<T>(request: (key: string) => Promise<T>): Promise<T> {
    try {
      const reply = await request(this.value);
      this.value = randomKey();
      this.hasLostReply = false;
      return reply;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (this.hasLostReply && REJECTED_BEFORE_LOOKUP.includes(error.status)) {
        const Message = t('上一次提交的结果仍然未知，可能已经生效。这一次：{cause}', {
          cause: error.message,
        });
        throw new ApiError(error.status, { ...error.reply, Message });
      }
      if (error.reply.code !== 'unreachable') throw error;
      this.hasLostReply = true;
      throw new ApiError(error.status, {
        code: 'unreachable',
        Message: t('无法连接服务器，结果未知：这次操作可能已经生效。请检查网络后再提交一次，不会重复执行'),
      });
    }
  }
}

/** Whether a write that failed with this error may have been saved anyway. */
export function mayHaveSaved({ status, reply }: ApiError): boolean {
  return status >= 500 || MAYBE_SAVED_CODES.includes(reply.code);
}
