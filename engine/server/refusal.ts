import type { Phrase } from '../schema/phrase.ts';
import type { ErrorReply } from '../schema/view/views.ts';

const STATUSES = {
  badRequest: 400,
  invalid: 400,
  unreadableFile: 400,
  missingColumn: 400,
  unauthorized: 401,
  forbidden: 403,
  notFound: 404,
  conflict: 409,
  tooLarge: 413,
  tooManyRows: 400,
  tooManyRequests: 429,
};

/** A call that cannot be served, with what the caller should fix. Nothing has been changed. */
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

/** Something that the person at the command line must put right. It is printed without a stack trace. */
export class SetupError extends Error {}
