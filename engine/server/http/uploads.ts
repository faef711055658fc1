import { fileTypeFromBuffer } from 'file-type';
import { phrase } from '../../schema/phrase.ts';
import { PICTURE_MEGABYTES } from '../../schema/protocol.ts';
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
  // The parser cuts a file at the limit, and the rest of a text file would still read as a table.
  if (part?.file.truncated) throw tooLarge();
  if (!part || !bytes)
    throw new Refusal('badRequest', phrase('请以 multipart/form-data 上传文件，字段名为 file'));
  return { name: part.filename, bytes };
}

/** Stores a picture for a form, and gives its key. Its content says what it is; its name plays no part. */
export async function receivePicture(call: Call): Promise<{ key: string }> {
  const tooLarge = (): Refusal =>
    new Refusal('tooLarge', phrase('图片不能超过 {limit} MB', { limit: PICTURE_MEGABYTES }));
  const { bytes } = await uploadOf(call, PICTURE_MEGABYTES, tooLarge);
  const { ext } = (await fileTypeFromBuffer(bytes).catch(() => undefined)) ?? {};
  if (ext !== 'png' && ext !== 'jpg')
    throw new Refusal('unreadableFile', phrase('只能上传 PNG 或 JPEG 图片'));
  return { key: await call.platform.files.put(bytes, ext) };
}
