import type { ErrorReply } from '../schema/view/views.ts';

/** A failed API call. Its message can be shown to the user. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly reply: ErrorReply,
  ) {
    super(reply.Message);
  }
}
