import { Readable } from 'node:stream';
import { ReadableStream as WebStream } from 'node:stream/web';
import { map } from 'lodash-es';
import { type S3Config, S3mini } from 's3mini';
import { SetupError } from '../refusal.ts';
import { type Shelf, StorageDown } from './shelf.ts';

const PATIENCE_SECONDS = 15;
const KEYS_A_CALL = 1000;

/** Gives up on storage that neither takes more of the body nor answers. A deadline would end large files too. */
function impatientFetch(seconds: number): typeof fetch {
  return async (url, init = {}) => {
    const stop = new AbortController();
    const timer = setTimeout(() => stop.abort(new Error(`no answer in ${seconds} s`)), seconds * 1000);
    const watch = (body: ReadableStream<Uint8Array>): ReadableStream =>
      body.pipeThrough(
        new TransformStream({
          transform(chunk, next) {
            timer.refresh();
            next.enqueue(chunk);
          },
        }),
      );
    const body =
      init.body instanceof ReadableStream ? watch(init.body as ReadableStream<Uint8Array>) : init.body;
    // The length of a compressed answer would not be the file's.
    const headers = { ...(init.headers as object), 'accept-encoding': 'identity' };
    // To be able to follow a redirect, fetch would keep a copy of the body.
    const request = {
      ...init,
      headers,
      body,
      duplex: 'half',
      redirect: 'error',
      signal: stop.signal,
    } as const;
    return fetch(url, request).finally(() => clearTimeout(timer));
  };
}

/** Storage that is out of reach does not keep the rest from being served; wrong settings do. */
export async function openBucketShelf(settings: S3Config, patience = PATIENCE_SECONDS): Promise<Shelf> {
  const place = settings.endpoint;
  const bucket = new S3mini({ ...settings, fetch: impatientFetch(patience) });
  const down = ({ message, cause }: Error): never => {
    const reason = cause instanceof Error && cause.message ? cause.message : message;
    throw new StorageDown(`The file storage at ${place} failed: ${reason}`);
  };
  async function* chunksOf({ body }: Response): AsyncIterable<Uint8Array> {
    try {
      yield* (body ?? []) as AsyncIterable<Uint8Array>;
    } catch (error) {
      down(error as Error);
    }
  }

  const isThere = await bucket
    .bucketExists()
    .catch(down)
    .catch(({ message }: Error) => console.warn(`warning: ${message}`));
  if (isThere === false)
    throw new SetupError(
      `There is no bucket at ${place} that these keys open. Create it, or check the QIPING_S3_ settings.`,
    );

  return {
    place,
    async write(key, { size, stream }) {
      const body = size > 0 ? (WebStream.from(stream) as ReadableStream) : '';
      const reply = await bucket.putObject(key, body, undefined, undefined, undefined, size).catch(down);
      await reply.body?.cancel();
    },
    async read(key) {
      const reply = await bucket.getObjectResponse(key).catch(down);
      if (!reply) return undefined;
      const stream = Readable.from(chunksOf(reply), { objectMode: false });
      return { size: Number(reply.headers.get('content-length')), stream };
    },
    has: (key) => bucket.objectExists(key).then(Boolean, down),
    remove: async (key) => void (await bucket.deleteObject(key).catch(down)),
    async *names() {
      let next: string | undefined;
      do {
        const page = await bucket.listObjectsPaged('/', '', KEYS_A_CALL, next).catch(down);
        yield* map((page ?? down(new Error('the bucket is gone'))).objects, 'Key');
        next = page?.nextContinuationToken;
      } while (next);
    },
  };
}
