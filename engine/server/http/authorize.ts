/** Builds a request's context: authenticates the caller, picks the language, and applies the rate limit. */
import type { FastifyReply, FastifyRequest } from 'fastify';
import { type Caller, publicCaller } from '../../schema/caller.ts';
import { msg } from '../../schema/messages.ts';
import { POLLING_HEADER, REVISION_HEADER, SESSION_SECONDS_HEADER } from '../../schema/protocol.ts';
import { type Context, createContext, type Runtime } from '../runtime.ts';
import { Params } from '../params.ts';
import { RequestError } from '../errors.ts';
import {
  type RequestContext,
  domainOf,
  languageOf,
  notAllowed,
  type Route,
  bearerTokenOf,
} from '../request-context.ts';
import { PublicQueue } from './public-queue.ts';
import { createRateLimiter } from './rate-limiter.ts';
import { TokenThrottle } from './token-throttle.ts';

/** Requests a minute from one IP address without a token. An export counts against both limits. */
export interface PublicLimits {
  calls: number;
  exports: number;
}

export const PUBLIC_LIMITS: PublicLimits = { calls: 120, exports: 5 };

/** Without a caller, the context is anonymous and its region comes from the host name. */
export function contextOfRequest(runtime: Runtime, request: FastifyRequest, caller?: Caller): Context {
  return createContext(
    runtime,
    caller ?? { ...publicCaller, region: runtime.configuration.regionOfDomain(domainOf(request)) },
    languageOf(request),
    request.ip,
  );
}

async function authenticateToken(
  runtime: Runtime,
  route: Route,
  token: string,
  { headers }: FastifyRequest,
): Promise<Caller> {
  for (const authenticate of route.authenticate ? [route.authenticate] : runtime.registry.authenticators) {
    const caller = await authenticate(token, runtime, {
      isPolling: POLLING_HEADER in headers,
      path: route.path,
    });
    if (caller) return caller;
  }
  throw new RequestError('unauthorized', msg('登录已失效，请重新登录'));
}

export function createAuthorizer(
  runtime: Runtime,
  limits: PublicLimits,
): (route: Route, request: FastifyRequest, reply: FastifyReply) => Promise<RequestContext> {
  const db = runtime.database.sql;
  const limitRequests = createRateLimiter(db, 'calls', limits.calls);
  const limitExports = createRateLimiter(db, 'exports', limits.exports);
  const queue = new PublicQueue();
  const tokens = new TokenThrottle(limits.calls);

  return async (route, request, reply) => {
    const httpParts = {
      request,
      reply,
      params: new Params(request.query as object),
      segments: request.params as RequestContext['segments'],
    };
    const asPublic = { ...contextOfRequest(runtime, request), ...httpParts };
    const access = typeof route.access === 'function' ? route.access(asPublic) : route.access;
    const token = access === 'public' ? undefined : bearerTokenOf(request);
    if (!token && access === 'signedIn') throw notAllowed(asPublic);

    const caller = token
      ? await tokens.check(httpParts, token, () => authenticateToken(runtime, route, token, request))
      : undefined;
    if (!caller) await limitRequests(asPublic);
    await runtime.configuration.refresh(db, caller?.revision);
    reply.header(REVISION_HEADER, runtime.configuration.revision);
    if (caller?.sessionSeconds !== undefined) reply.header(SESSION_SECONDS_HEADER, caller.sessionSeconds);
    const context = {
      ...contextOfRequest(runtime, request, caller),
      ...httpParts,
      ...(!caller && { limitExports, queue }),
    };
    if (route.permits?.(context) === false) throw notAllowed(context);
    return context;
  };
}
