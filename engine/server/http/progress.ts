import { PassThrough, type Readable } from 'node:stream';
import type { Progress, StreamEvent } from '../../schema/view/views.ts';
import type { Call } from './call.ts';
import { errorReplyOf } from './error-reply.ts';

export type Work<Reply, P = Progress> = (onProgress?: (progress: P) => void) => Promise<Reply>;

/**
 * The work's reply or, for a call that says `progress=true`, lines of JSON that end with it. Progress travels in the
 * reply itself: a second call could not even sign in while the work holds the embedded database.
 */
export function withProgress<Reply, P>(
  { params, request, reply, t }: Call,
  work: Work<Reply, P>,
): Readable | Promise<Reply> {
  if (!params.flag('progress')) return work();
  const lines = new PassThrough();
  const send = (event: StreamEvent<Reply, P>): unknown => lines.write(`${JSON.stringify(event)}\n`);
  reply.type('application/x-ndjson').header('x-accel-buffering', 'no');
  void request.server
    .keep(work((progress) => send({ progress })))
    .then(
      (answer) => send({ reply: answer }),
      (error: Error) => send({ error: errorReplyOf(error, t) }),
    )
    .finally(() => lines.end());
  return lines;
}
