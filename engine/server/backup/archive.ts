/** The backup's container: a gzipped tar whose last entry is a checksum of the others. */
import { createHash, randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { pipeline as connect, Readable } from 'node:stream';
import { finished, pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { noop } from 'lodash-es';
import tar from 'tar-stream';
import { writeFileAtomically } from '../atomic-write.ts';
import { SetupError } from '../errors.ts';
import type { FileContent } from '../file-store.ts';

export interface ArchiveEntry extends FileContent {
  name: string;
}

export type AddEntry = (name: string, content: FileContent | string) => Promise<void>;

const CHECKSUM = 'checksum';
const OWNER_ONLY_MODE = 0o600;
const GZIP = { level: 3, chunkSize: 2 ** 18 };

function contentOf(text: string): FileContent {
  const bytes = Buffer.from(text);
  return { size: bytes.length, stream: Readable.from(bytes) };
}

/** Leaves no file behind if `fill` fails or is aborted. */
export async function writeArchive<T>(
  path: string,
  fill: (add: AddEntry) => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  const [pack, hash] = [tar.pack(), createHash('sha256')];
  const put = (name: string, { size, stream }: FileContent): Promise<void> =>
    pipeline(stream, pack.entry({ name, size, mode: OWNER_ONLY_MODE }));
  async function* hashed(name: string, stream: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
    hash.update(`${name}\n`);
    for await (const chunk of stream) {
      signal?.throwIfAborted();
      hash.update(chunk);
      yield chunk;
    }
  }
  const add: AddEntry = (name, given) => {
    const { size, stream } = typeof given === 'string' ? contentOf(given) : given;
    return put(name, { size, stream: Readable.from(hashed(name, stream)) });
  };
  const fillAll = async (): Promise<T> => {
    const result = await fill(add);
    await put(CHECKSUM, contentOf(hash.digest('hex')));
    pack.finalize();
    return result;
  };

  // A failure of the reading or the writing side also fails the other, so the first error is the cause.
  const errors: Error[] = [];
  const stop = (error: Error): void => {
    errors.push(error);
    pack.destroy(error);
  };
  const packed = connect(pack, createGzip(GZIP), noop);
  async function* bytes(): AsyncIterable<Buffer> {
    yield* packed.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>;
  }
  const temporaryPath = `${path}.${randomUUID().slice(0, 8)}.partial`;
  const [, result] = await Promise.all([
    writeFileAtomically(path, temporaryPath, bytes(), OWNER_ONLY_MODE).catch(stop),
    fillAll().catch(stop),
  ]);
  if (errors[0]) throw errors[0];
  return result as T;
}

export const damagedBackup = (path: string, reason: string): SetupError =>
  new SetupError(`${path} is damaged, cut short or not a backup (${reason}). Nothing was changed.`);

/**
 * Yields the entries in order. The checksum is verified last, so trust them only if the iteration ends without an
 * error.
 */
export async function* readArchive(path: string): AsyncGenerator<ArchiveEntry> {
  const [extract, hash] = [tar.extract(), createHash('sha256')];
  connect(createReadStream(path), createGunzip({ chunkSize: GZIP.chunkSize }), extract, noop);
  async function* withReadableErrors<T>(source: AsyncIterable<T>): AsyncGenerator<T> {
    try {
      yield* source;
    } catch (error) {
      throw error instanceof Error && 'syscall' in error
        ? error
        : damagedBackup(path, (error as Error).message);
    }
  }
  async function* hashed(source: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
    for await (const chunk of withReadableErrors(source)) {
      hash.update(chunk);
      yield chunk;
    }
  }

  let checksum = '';
  for await (const entry of withReadableErrors(extract)) {
    const { name, size = 0 } = entry.header;
    if (name === CHECKSUM && size === 64) {
      for await (const chunk of withReadableErrors<Buffer>(entry)) checksum += chunk.toString();
      continue;
    }
    hash.update(`${name}\n`);
    const stream = Readable.from(hashed(entry), { objectMode: false });
    yield { name, size, stream };
    await finished(stream.resume());
  }
  if (checksum !== hash.digest('hex')) throw damagedBackup(path, 'its checksum is wrong');
}
