import type { FastifyError } from 'fastify';
import type { Translate } from '../../schema/phrase.ts';
import type { ErrorReply } from '../../schema/view/views.ts';
import { Refusal } from '../refusal.ts';

/** What the caller is told of an error. One that is not the caller's doing is logged, and its details stay here. */
export function errorReplyOf(error: Error, t: Translate): { status: number; body: ErrorReply } {
  if (error instanceof Refusal)
    return { status: error.status, body: { code: error.code, Message: t(error.phrase), ...error.details } };
  const { statusCode: status = 500, message: cause } = error as FastifyError;
  if (status < 500)
    return { status, body: { code: 'badRequest', Message: t('无法读取请求：{cause}', { cause }) } };
  console.error(error);
  return {
    status: 500,
    body: { code: 'internal', Message: t('服务器出错了，请稍后再试；如果一直如此，请联系管理员') },
  };
}
