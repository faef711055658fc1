import { createHash, randomUUID } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { copyFile, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { basename, extname, join } from 'node:path';
import type { Readable } from 'node:stream';
import type { Field } from '../schema/model.ts';
import { isPicture } from '../schema/protocol.ts';

/** Anything else is sent as plain bytes, so that no browser ever runs a stored file. */
const MEDIA_TYPES: Record<string, string> = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.pdf': 'application/pdf',
  '.xlsx': 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
};

/** Files in the data folder, named by their content, so that no user's text is ever part of a path. */
export class FileStore {
  constructor(private readonly folder: string) {}

  async put(content: Uint8Array | string, extension: string): Promise<string> {
    const key = `${createHash('sha256').update(content).digest('hex')}.${extension}`;
    await mkdir(this.folder, { recursive: true });
    await writeFile(join(this.folder, key), content);
    return key;
  }

  /** Copies in a file that may be too large to hold. Its key is its own, so that removing it takes nobody else's. */
  async putFile(path: string, extension: string): Promise<string> {
    const key = `${randomUUID()}.${extension}`;
    await mkdir(this.folder, { recursive: true });
    await copyFile(path, join(this.folder, key));
    return key;
  }

  stream(key: string): Promise<Readable> {
    return Promise.resolve(createReadStream(join(this.folder, basename(key))));
  }

  remove(key: string): Promise<void> {
    return rm(join(this.folder, basename(key)), { force: true });
  }

  has(key: string): boolean {
    return existsSync(join(this.folder, basename(key)));
  }

  async get(key: string): Promise<{ content: Buffer; mediaType: string }> {
    const content = await readFile(join(this.folder, basename(key)));
    return { content, mediaType: MEDIA_TYPES[extname(key)] ?? 'application/octet-stream' };
  }
}

export function openFileStore(folder: string): Promise<FileStore> {
  return Promise.resolve(new FileStore(folder));
}

/** Why a field cannot hold the file of this key, if it cannot. */
export function faultInFile(key: string, { documents }: Pick<Field, 'documents'>): string | undefined {
  if (isPicture(key) || (documents && key.endsWith('.pdf'))) return undefined;
  return documents ? '只能上传 PNG、JPEG 图片或 PDF 文件' : '只能上传 PNG 或 JPEG 图片';
}
