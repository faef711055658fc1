import type { FastifyError } from 'fastify';
import { map } from 'lodash-es';
import type { Translate } from '../schema/messages.ts';
import type { ErrorReply } from '../schema/view/views.ts';
import {
  StorageUnavailableError,
  DatabaseUnavailableError,
  RequestError,
  ERROR_STATUSES,
  ClientDisconnectedError,
} from './errors.ts';

/** The status that nginx logs for a client that has disconnected. It is never sent. */
export const CLIENT_CLOSED_REQUEST = 499;

/** PostgreSQL's code and the operating system's codes. */
const DISK_FULL = ['53100', 'ENOSPC', 'EDQUOT'];

/** Automations lock rows in an order that depends on the data. PostgreSQL then rolls one of two writes back. */
const DEADLOCK = '40P01';

/** The error and its causes. */
const causeChainOf = (error: unknown): (Error & { code?: string })[] =>
  error instanceof Error ? [error, ...causeChainOf(error.cause)] : [];

/** The reply for a failure of the disk, the file storage or the database. */
function unavailableReplyOf(
  error: Error,
  t: Translate,
): (ErrorReply & { code: keyof typeof ERROR_STATUSES }) | undefined {
  const chain = causeChainOf(error);
  if (chain.some(({ code = '' }) => DISK_FULL.includes(code)))
    return { code: 'diskFull', Message: t('服务器的磁盘已满，此次操作没有完成。请联系管理员腾出空间后再试') };
  if (chain.some((each) => each instanceof StorageUnavailableError))
    return { code: 'unavailable', Message: t('文件存储暂时不可用，请稍后再试；如果一直如此，请联系管理员') };
  const outage = chain.find((each) => each instanceof DatabaseUnavailableError);
  if (outage?.kind === 'busy' || chain.some(({ code }) => code === DEADLOCK))
    return { code: 'unavailable', Message: t('服务器正忙，请稍后再试') };
  return (
    outage && {
      code: 'unavailable',
      Message: t('数据库暂时不可用，请稍后再试；如果刚才在保存，请先查看是否已经保存'),
    }
  );
}

/**
 * Builds the response for an error. An error that is not the caller's fault is logged, and its details are not sent.
 */
export function errorReplyOf(
  error: Error,
  t: Translate,
  log: (failure: Error | string) => void = console.error,
): { status: number; body: ErrorReply } {
  if (error instanceof RequestError)
    return { status: error.status, body: { code: error.code, Message: t(error.phrase), ...error.details } };
  if (causeChainOf(error).some((each) => each instanceof ClientDisconnectedError))
    return { status: CLIENT_CLOSED_REQUEST, body: { code: 'clientLeft', Message: '' } };
  const { statusCode: status = 500, message: cause } = error as FastifyError;
  if (status < 500)
    return { status, body: { code: 'badRequest', Message: t('无法读取请求：{cause}', { cause }) } };
  const unavailable = unavailableReplyOf(error, t);
  if (unavailable) {
    log(map(causeChainOf(error), 'message').join(' '));
    return { status: ERROR_STATUSES[unavailable.code], body: unavailable };
  }
  log(error);
  return {
    status: 500,
    body: { code: 'internal', Message: t('服务器出错了，请稍后再试；如果一直如此，请联系管理员') },
  };
}
