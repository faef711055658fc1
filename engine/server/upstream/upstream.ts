/** Calls the existing back end that answers pages with no source. However that fails, the caller gets a 502 or a 504. */
import { pickBy } from 'lodash-es';
import { PUBLIC } from '../../schema/caller.ts';
import type { Scalar } from '../../schema/json.ts';
import type { Page } from '../../schema/model.ts';
import { type Message, msg } from '../../schema/messages.ts';
import { POLLING_HEADER } from '../../schema/protocol.ts';
import { withParams } from '../../schema/url.ts';
import { type RequestContext, domainOf } from '../request-context.ts';
import { RequestError } from '../errors.ts';
import { errorMessageIn, parseJson, upstreamError } from './reply.ts';
import type { Upstream } from '../runtime.ts';

export type UpstreamQuery = Record<string, Scalar | Scalar[]>;

const VIA = '1.1 qiping';

/** The caller's token is forwarded. Cookies and all other headers are not. */
function headersOf({ request, caller, address }: RequestContext): Record<string, string> {
  const { authorization, 'accept-language': language, [POLLING_HEADER]: polling } = request.headers;
  return pickBy({
    authorization: caller.kind === PUBLIC ? undefined : authorization,
    domain: domainOf(request),
    'accept-language': language,
    [POLLING_HEADER]: polling,
    'x-forwarded-for': address,
    via: VIA,
  }) as Record<string, string>;
}

function send(
  context: RequestContext,
  { url, seconds }: Upstream,
  page: Page,
  query: UpstreamQuery,
): Promise<Response> {
  const address = url + page.list.address.path;
  const headers = headersOf(context);
  // Following a redirect would send the token to an address that nobody has configured.
  const init = { headers, redirect: 'manual', signal: AbortSignal.timeout(seconds * 1000) } as const;
  if (page.upstream?.method === 'GET') return fetch(withParams(address, query), init);
  headers['content-type'] = 'application/json';
  return fetch(address, { ...init, method: 'POST', body: JSON.stringify(query) });
}

/** The limit counts decompressed bytes, since a small compressed body can be huge. */
async function readBody({ body }: Response, megabytes: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > megabytes * 2 ** 20) throw upstreamError(msg('应答超过 {limit} MB', { limit: megabytes }));
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function describeStatus(status: number, body: Buffer): Message | string {
  if (status < 400) return msg('应答是一次跳转（HTTP {status}）', { status });
  if (status === 401) return msg('对方不接受本系统的登录凭证（HTTP 401）');
  // A server's own error may hold a stack trace or a statement, which are not for users.
  const errorMessage = status < 500 && errorMessageIn(parseJson(body));
  return errorMessage ? `${errorMessage} (HTTP ${status})` : `HTTP ${status}`;
}

/** Fetches the body of the back end's reply, up to the given size. */
export async function fetchUpstream(
  context: RequestContext,
  page: Page,
  query: UpstreamQuery,
  megabytes: number,
): Promise<Buffer> {
  const { upstream } = context.runtime;
  if (!upstream) throw upstreamError(msg('服务器启动时没有指定 --upstream'));
  if (context.request.headers.via?.includes(VIA)) throw upstreamError(msg('--upstream 指回了本系统'));
  try {
    const response = await send(context, upstream, page, query);
    const body = await readBody(response, megabytes);
    if (!response.ok) throw upstreamError(describeStatus(response.status, body));
    return body;
  } catch (error) {
    if (error instanceof RequestError) throw error;
    const { name, message, cause } = error as Error;
    console.error(`--upstream ${page.list.address.path}: ${String(cause ?? message)}`);
    throw name === 'TimeoutError'
      ? new RequestError(
          'gatewayTimeout',
          msg('原有系统在 {seconds} 秒内没有答完，请稍后再试', { seconds: upstream.seconds }),
        )
      : upstreamError(msg('无法连接，或连接中断'));
  }
}
