import { createReadStream } from 'node:fs';
import { Readable } from 'node:stream';
import { ReadableStream as WebStream } from 'node:stream/web';
import { map } from 'lodash-es';
import pRetry from 'p-retry';
import { type S3Config, S3mini, S3ServiceError } from 's3mini';
import { SetupError, StorageUnavailableError } from '../errors.ts';
import { bucketFetch, BucketSettingsError } from './bucket-fetch.ts';
import { withTemporaryFile } from './temporary-file.ts';
import type { StorageBackend } from '../file-store.ts';

const TIMEOUT_SECONDS = 15;
const KEYS_PER_REQUEST = 1000;

const hasStatus = (error: unknown, ...statuses: number[]): boolean =>
  error instanceof S3ServiceError && statuses.includes(error.status);

/** S3 routinely fails a few requests with these statuses, and expects clients to retry. */
const RETRY = {
  retries: 3,
  minTimeout: 100,
  randomize: true,
  shouldRetry: (error: Error) => hasStatus(error, 500, 502, 503, 504),
};

/** The server starts even if the storage is unreachable, but not if the settings are wrong. */
export async function openBucketBackend(
  settings: S3Config,
  timeoutSeconds = TIMEOUT_SECONDS,
): Promise<StorageBackend> {
  const location = settings.endpoint;
  const bucket = new S3mini({ ...settings, fetch: bucketFetch(timeoutSeconds, settings.region) });
  const failureOf = ({ message, cause }: Error): string =>
    `The file storage at ${location} failed: ${cause instanceof Error && cause.message ? cause.message : message}`;
  const throwUnavailable = (error: Error): never => {
    throw new StorageUnavailableError(failureOf(error));
  };
  const send = <T>(request: () => Promise<T>): Promise<T> => pRetry(request, RETRY).catch(throwUnavailable);
  async function* chunksOf({ body }: Response): AsyncIterable<Uint8Array> {
    try {
      yield* (body ?? []) as AsyncIterable<Uint8Array>;
    } catch (error) {
      throwUnavailable(error as Error);
    }
  }
  async function putFrom(path: string, key: string, size: number): Promise<void> {
    const stream = createReadStream(path);
    const body = size > 0 ? (WebStream.from(stream) as ReadableStream) : '';
    const reply = await bucket
      .putObject(key, body, undefined, undefined, undefined, size)
      .finally(() => stream.destroy());
    await reply.body?.cancel();
  }

  const exists = await pRetry(() => bucket.listObjectsPaged('/', '', 1), RETRY).then(
    Boolean,
    (error: Error) => {
      if (error instanceof BucketSettingsError) throw new SetupError(failureOf(error));
      return hasStatus(error, 403) ? false : console.warn(`warning: ${failureOf(error)}`);
    },
  );
  if (exists === false)
    throw new SetupError(
      `There is no bucket at ${location} that these keys open. Create it, or check the QIPING_S3_ settings.`,
    );

  return {
    location,
    // A stream can be read only once, and a second attempt needs the content again.
    write: (key, { size, stream }) =>
      withTemporaryFile(stream, (path) => send(() => putFrom(path, key, size))),
    async read(key) {
      const reply = await send(() => bucket.getObjectResponse(key));
      if (!reply) return undefined;
      const stream = Readable.from(chunksOf(reply), { objectMode: false });
      return { size: Number(reply.headers.get('content-length')), stream };
    },
    has: (key) => send(() => bucket.objectExists(key)).then(Boolean),
    remove: async (key) => void (await send(() => bucket.deleteObject(key))),
    async *names() {
      let next: string | undefined;
      do {
        const page = await send(() => bucket.listObjectsPaged('/', '', KEYS_PER_REQUEST, next));
        yield* map((page ?? throwUnavailable(new Error('the bucket is gone'))).objects, 'Key');
        next = page?.nextContinuationToken;
      } while (next);
    },
  };
}
