import { fileTypeFromBuffer } from 'file-type';
import { some } from 'lodash-es';
import type { Field } from '../../schema/model.ts';
import { msg } from '../../schema/messages.ts';
import { FILE_MEGABYTES } from '../../schema/protocol.ts';
import { checkFileType } from '../file-store.ts';
import { storePending } from '../files/pending-uploads.ts';
import { idempotent } from '../idempotency/idempotent.ts';
import { RequestError } from '../errors.ts';
import type { RequestContext } from '../request-context.ts';

/** Reads the one file of a multipart request. */
export async function readUpload(
  { request }: RequestContext,
  megabytes: number,
  tooLarge: () => RequestError,
): Promise<{ name: string; bytes: Buffer }> {
  const part = await request
    .file({ throwFileSizeLimit: false, limits: { fileSize: megabytes * 2 ** 20 } })
    .catch(() => undefined);
  const bytes = part?.fieldname === 'file' ? await part.toBuffer().catch(() => undefined) : undefined;
  // The parser truncates a file at the limit, and a truncated text file would still parse as a table.
  if (part?.file.truncated) throw tooLarge();
  if (!part || !bytes)
    throw new RequestError('badRequest', msg('请以 multipart/form-data 上传文件，字段名为 file'));
  return { name: part.filename, bytes };
}

/** Stores a file for a form and returns its key. The type is detected from the content, never from the file name. */
export async function receiveFile(context: RequestContext, fields: Field[]): Promise<{ key: string }> {
  const tooLarge = (): RequestError =>
    new RequestError('tooLarge', msg('文件不能超过 {limit} MB', { limit: FILE_MEGABYTES }));
  const { bytes } = await readUpload(context, FILE_MEGABYTES, tooLarge);
  const { ext = '' } = (await fileTypeFromBuffer(bytes).catch(() => undefined)) ?? {};
  const problem = checkFileType(`.${ext}`, { documents: some(fields, 'documents') });
  if (problem) throw new RequestError('unreadableFile', msg(problem));
  return idempotent(context, async () => ({ key: await storePending(context, bytes, ext) }), { file: bytes });
}
