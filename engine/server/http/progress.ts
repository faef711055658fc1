import { PassThrough, type Readable } from 'node:stream';
import type { Progress, StreamEvent } from '../../schema/view/views.ts';
import type { RequestContext } from '../request-context.ts';
import { errorReplyOf } from '../error-reply.ts';

export type Work<Reply, P = Progress> = (onProgress?: (progress: P) => void) => Promise<Reply>;

/**
 * Returns the work's reply. With `progress=true`, it streams JSON lines of progress that end with the reply. Polling
 * would not work, because a second request could not even authenticate while the work holds the embedded database.
 */
export function withProgress<Reply, P>(
  { params, request, reply, t }: RequestContext,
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
