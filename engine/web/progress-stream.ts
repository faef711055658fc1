import type { StreamEvent } from '../schema/view/views.ts';
import { ApiError, unreachableError } from './api.ts';

/** A line may not be JSON, because a proxy that cuts the reply off can append its own error page. */
function parseEvent<Reply, P>(line: string): StreamEvent<Reply, P> {
  try {
    return JSON.parse(line) as StreamEvent<Reply, P>;
  } catch {
    throw unreachableError();
  }
}

/** Reads the JSON lines of a call with `progress=true`, reports each progress line, and returns the final reply. */
export async function readProgressStream<Reply, P>(
  { body }: Response,
  onProgress: (progress: P) => void,
): Promise<Reply> {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ''; ;) {
    const text = (await reader?.read().catch(() => undefined))?.value;
    if (text === undefined) throw unreachableError();
    const lines = (rest + text).split('\n');
    rest = lines.pop() ?? '';
    for (const event of lines.map(parseEvent<Reply, P>)) {
      if ('reply' in event) return event.reply;
      if ('error' in event) throw new ApiError(event.error.status, event.error.body);
      onProgress(event.progress);
    }
  }
}
