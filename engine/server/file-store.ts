import { createHash, randomUUID } from 'node:crypto';
import { open } from 'node:fs/promises';
import { extname } from 'node:path';
import { Readable } from 'node:stream';
import type { Field } from '../schema/model.ts';
import { msg } from '../schema/messages.ts';
import { isImage } from '../schema/protocol.ts';
import { RequestError } from './errors.ts';

/** Any other file is served as octet-stream, so that a browser never executes a stored file. */
const MEDIA_TYPES: Record<string, string> = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.pdf': 'application/pdf',
  '.xlsx': 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
};

/** A valid key cannot be mistaken for a path. */
export const isFileKey = (name: string): boolean => /^[\w-]{1,100}\.[\w.]{0,20}$/.test(name);

export const contentKeyOf = (bytes: Uint8Array, extension: string): string =>
  `${createHash('sha256').update(bytes).digest('hex')}.${extension}`;

/** Stores files under generated keys, so that text from a user is never part of a path. */
export class FileStore {
  constructor(readonly backend: StorageBackend) {}

  put(content: Uint8Array | string, extension: string): Promise<string> {
    const bytes = Buffer.from(content);
    return this.putAs(contentKeyOf(bytes, extension), { size: bytes.length, stream: Readable.from(bytes) });
  }

  /**
   * Streams in a file that may not fit in memory. Its key is random rather than a content hash, so it can be removed
   * without affecting an identical file.
   */
  async putFile(path: string, extension: string): Promise<string> {
    const handle = await open(path);
    const content = { size: (await handle.stat()).size, stream: handle.createReadStream() };
    return this.putAs(`${randomUUID()}.${extension}`, content).finally(() => content.stream.destroy());
  }

  async putAs(key: string, content: FileContent): Promise<string> {
    if (!isFileKey(key)) throw new Error(`No file can be stored as ${JSON.stringify(key)}.`);
    await this.backend.write(key, content);
    return key;
  }

  async stream(key: string): Promise<Readable> {
    const content = isFileKey(key) && (await this.backend.read(key));
    if (!content) throw new RequestError('notFound', msg('文件已不在存储中，请联系管理员'));
    return content.stream;
  }

  async get(key: string): Promise<{ content: Buffer; mediaType: string }> {
    const content = Buffer.concat(await (await this.stream(key)).toArray());
    return { content, mediaType: MEDIA_TYPES[extname(key)] ?? 'application/octet-stream' };
  }

  async has(key: string): Promise<boolean> {
    return isFileKey(key) && (await this.backend.has(key));
  }

  async remove(key: string): Promise<void> {
    if (isFileKey(key)) await this.backend.remove(key);
  }

  async keys(): Promise<Set<string>> {
    const keys = new Set<string>();
    for await (const name of this.backend.names()) if (isFileKey(name)) keys.add(name);
    return keys;
  }
}

/** Returns an error message if the field does not accept this type of file. */
export function checkFileType(key: string, { documents }: Pick<Field, 'documents'>): string | undefined {
  if (isImage(key) || (documents && key.endsWith('.pdf'))) return undefined;
  return documents ? '只能上传 PNG、JPEG 图片或 PDF 文件' : '只能上传 PNG 或 JPEG 图片';
}

export interface FileContent {
  size: number;
  stream: Readable;
}

/** A folder or a bucket. A write is atomic, and is durable once it has resolved. */
export interface StorageBackend {
  /** The folder or URL, for messages to the operator. It contains no secret. */
  location: string;
  write(key: string, content: FileContent): Promise<void>;
  read(key: string): Promise<FileContent | undefined>;
  has(key: string): Promise<boolean>;
  remove(key: string): Promise<void>;
  /** Lists every name, including files that we did not store. */
  names(): AsyncIterable<string>;
}
