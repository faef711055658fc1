/** The `fetch` that the S3 client uses, with an idle timeout and clear errors for wrong settings. */

/** The storage is reachable but rejects requests, for a reason that the operator must fix. */
export class BucketSettingsError extends Error {}

/** S3 rejects a signature if the clocks differ by more than this. */
const SKEW_MINUTES = 15;
const REJECTED_STATUSES = [301, 307, 400, 403];

/** The response to a HEAD has no body, so the headers are checked too. */
async function assertValidSettings(response: Response, region?: string): Promise<void> {
  if (!REJECTED_STATUSES.includes(response.status)) return;
  const [{ headers }, body] = [response, await response.clone().text()];
  const expected = headers.get('x-amz-bucket-region') ?? /<Region>([\w-]+)</.exec(body)?.[1];
  if (expected && expected !== region)
    throw new BucketSettingsError(
      `the bucket is in the region ${expected}, not ${region}. Set QIPING_S3_REGION=${expected}.`,
    );
  if (/<Code>(AuthorizationHeaderMalformed|InvalidRegion|PermanentRedirect)</.test(body))
    throw new BucketSettingsError(
      `the bucket is not in the region ${region}. Check QIPING_S3_REGION and QIPING_S3_URL.`,
    );
  const skew = Math.abs(Date.parse(headers.get('date') ?? '') - Date.now()) / 60_000;
  if (skew > SKEW_MINUTES || body.includes('<Code>RequestTimeTooSkewed<'))
    throw new BucketSettingsError(
      `its clock and this machine's are too far apart. This machine's says ${new Date().toISOString()}.`,
    );
}

/**
 * Aborts when the storage neither accepts more of the body nor responds. A fixed deadline would also abort large
 * uploads.
 */
export function bucketFetch(seconds: number, region?: string): typeof fetch {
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
    // The Content-Length of a compressed response would not be the file's size.
    const headers = { ...(init.headers as object), 'accept-encoding': 'identity' };
    // To be able to follow a redirect, fetch would keep a copy of the body.
    const request = {
      ...init,
      headers,
      body,
      duplex: 'half',
      redirect: body ? 'error' : 'manual',
      signal: stop.signal,
    } as const;
    try {
      const response = await fetch(url, request);
      await assertValidSettings(response, region);
      return response;
    } finally {
      clearTimeout(timer);
    }
  };
}
