import { fileTypeFromBuffer } from 'file-type';
import { some } from 'lodash-es';
import type { Field } from '../../schema/model.ts';
import { phrase } from '../../schema/phrase.ts';
import { FILE_MEGABYTES } from '../../schema/protocol.ts';
import { faultInFile } from '../file-store.ts';
import { storePending } from '../files/pending-uploads.ts';
import { idempotent } from '../idempotency/idempotent.ts';
import { Refusal } from '../refusal.ts';
import type { Call } from './call.ts';

export async function uploadOf(
  { request }: Call,
  megabytes: number,
  tooLarge: () => Refusal,
): Promise<{ name: string; bytes: Buffer }> {
  const part = await request
    .file({ throwFileSizeLimit: false, limits: { fileSize: megabytes * 2 ** 20 } })
    .catch(() => undefined);
  const bytes = part?.fieldname === 'file' ? await part.toBuffer().catch(() => undefined) : undefined;
  // The parser truncates a file at the limit, and a truncated text file would still parse as a table.
  if (part?.file.truncated) throw tooLarge();
  if (!part || !bytes)
    throw new Refusal('badRequest', phrase('请以 multipart/form-data 上传文件，字段名为 file'));
  return { name: part.filename, bytes };
}

/** Stores a file for a form and returns its key. The type is detected from the content, never from the file name. */
export async function receiveFile(call: Call, fields: Field[]): Promise<{ key: string }> {
  const tooLarge = (): Refusal =>
    new Refusal('tooLarge', phrase('文件不能超过 {limit} MB', { limit: FILE_MEGABYTES }));
  const { bytes } = await uploadOf(call, FILE_MEGABYTES, tooLarge);
  const { ext = '' } = (await fileTypeFromBuffer(bytes).catch(() => undefined)) ?? {};
  const fault = faultInFile(`.${ext}`, { documents: some(fields, 'documents') });
  if (fault) throw new Refusal('unreadableFile', phrase(fault));
  return idempotent(call, async () => ({ key: await storePending(call, bytes, ext) }), { file: bytes });
}
