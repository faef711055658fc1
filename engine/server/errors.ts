import { type Message, type MessageValues, msg } from '../schema/messages.ts';
import type { ErrorReply } from '../schema/view/views.ts';

export const ERROR_STATUSES = {
  badRequest: 400,
  invalid: 400,
  unreadableFile: 400,
  missingColumn: 400,
  unauthorized: 401,
  forbidden: 403,
  switchedOff: 403,
  notFound: 404,
  conflict: 409,
  unconfirmed: 409,
  alreadySaved: 409,
  outcomeUnknown: 409,
  tooLarge: 413,
  tooManyRows: 400,
  tooManyRequests: 429,
  badGateway: 502,
  unavailable: 503,
  gatewayTimeout: 504,
  queryTimeout: 504,
  diskFull: 507,
};

/** A request that was rejected, with a message that says what to fix. Nothing has been changed. */
export class RequestError extends Error {
  readonly status: number;

  constructor(
    readonly code: keyof typeof ERROR_STATUSES,
    readonly phrase: Message,
    readonly details: Omit<ErrorReply, 'code' | 'Message'> = {},
  ) {
    super(phrase.text);
    this.status = ERROR_STATUSES[code];
  }
}

/** A problem that the operator must fix. It is printed without a stack trace. */
export class SetupError extends Error {}

/**
 * The database is down or busy. Unlike a RequestError, no row is at fault, and a commit may have succeeded although its
 * reply was lost.
 */
export class DatabaseUnavailableError extends SetupError {
  constructor(
    readonly kind: 'down' | 'busy',
    message: string,
  ) {
    super(message);
  }
}

/** A catch handler for a step after the commit, whose failure must not make a saved write look failed. */
export function ignoreDatabaseUnavailable(error: unknown): void {
  if (!(error instanceof DatabaseUnavailableError)) throw error;
}

/** The 404 for a row that does not exist or is out of scope. It does not say which. */
export const rowNotFound = (): RequestError =>
  new RequestError('notFound', msg('记录不存在，或不在您的权限范围内'));

/** The 403 for granting or managing more than the caller has. */
export const exceedsOwnPermissions = (): RequestError =>
  new RequestError('forbidden', msg('不能授予或管理超出您自己的权限'));

/** The error for a call that names more rows than one call may. */
export const tooManyRows = (limit: number): RequestError =>
  new RequestError('tooManyRows', msg('一次最多处理 {limit} 条记录', { limit }));

/** This is not a RequestError, because neither the request nor any row is at fault. */
export class StorageUnavailableError extends SetupError {}

/** The error with which a request's statements fail after its client has disconnected. */
export class ClientDisconnectedError extends Error {}

/**
 * An error for a plugin to throw. The caller gets its status, and the message in their language.
 *
 * @example
 * throw refusal('conflict', 'Only {count} copies are left', { count });
 */
export function refusal(code: RequestError['code'], message: string, values?: MessageValues): RequestError {
  return new RequestError(code, msg(message, values));
}
