import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { basename, extname, join } from 'node:path';

const MEDIA_TYPES: Record<string, string> = {
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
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

  has(key: string): boolean {
    return existsSync(join(this.folder, basename(key)));
  }

  async get(key: string): Promise<{ content: Buffer; mediaType: string }> {
    const content = await readFile(join(this.folder, basename(key)));
    return { content, mediaType: MEDIA_TYPES[extname(key)] ?? 'application/octet-stream' };
  }
}
