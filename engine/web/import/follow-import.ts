import type { ImportEvent, ImportProgress, ImportReply } from '../../schema/view/views.ts';
import { ApiError, unreachable } from '../api.ts';

/** Reads an import's lines as they arrive, up to its reply. */
export async function followImport(
  { body }: Response,
  onProgress: (progress: ImportProgress) => void,
): Promise<ImportReply> {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ''; ;) {
    const text = (await reader?.read().catch(() => undefined))?.value;
    if (text === undefined) throw unreachable();
    const lines = (rest + text).split('\n');
    rest = lines.pop() ?? '';
    for (const event of lines.map((line) => JSON.parse(line) as ImportEvent)) {
      if ('reply' in event) return event.reply;
      if ('error' in event) throw new ApiError(event.error.status, event.error.body);
      onProgress(event.progress);
    }
  }
}
