import { type Phrase, phrase } from '../schema/phrase.ts';
import type { ErrorReply } from '../schema/view/views.ts';

export const STATUSES = {
  badRequest: 400,
  invalid: 400,
  unreadableFile: 400,
  missingColumn: 400,
  unauthorized: 401,
  forbidden: 403,
  switchedOff: 403,
  notFound: 404,
  conflict: 409,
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
export class Refusal extends Error {
  readonly status: number;

  constructor(
    readonly code: keyof typeof STATUSES,
    readonly phrase: Phrase,
    readonly details: Omit<ErrorReply, 'code' | 'Message'> = {},
  ) {
    super(phrase.text);
    this.status = STATUSES[code];
  }
}

/** A problem that the operator must fix. It is printed without a stack trace. */
export class SetupError extends Error {}

/**
 * The database is down or busy. Unlike a RequestError, no row is at fault, and a commit may have succeeded although its
 * reply was lost.
 */
export class Outage extends SetupError {
  constructor(
    readonly kind: 'down' | 'busy',
    message: string,
  ) {
    super(message);
  }
}

/** A catch handler for a step after the commit, whose failure must not make a saved write look failed. */
export function unlessOutage(error: unknown): void {
  if (!(error instanceof Outage)) throw error;
}

export const noSuchRow = (): Refusal => new Refusal('notFound', phrase('记录不存在，或不在您的权限范围内'));

export const moreThanHeld = (): Refusal => new Refusal('forbidden', phrase('不能授予或管理超出您自己的权限'));

export const tooManyAtOnce = (limit: number): Refusal =>
  new Refusal('tooManyRows', phrase('一次最多处理 {limit} 条记录', { limit }));
