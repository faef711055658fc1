/** Builds a request's context: authenticates the caller, picks the language, and applies the rate limit. */
import type { FastifyReply, FastifyRequest } from 'fastify';
import { type Caller, publicCaller } from '../../schema/caller.ts';
import { phrase } from '../../schema/phrase.ts';
import { POLLING_HEADER, REVISION_HEADER, SESSION_SECONDS_HEADER } from '../../schema/protocol.ts';
import { type Context, contextFor, type Platform } from '../platform.ts';
import { Params } from '../query/params.ts';
import { Refusal } from '../refusal.ts';
import { type Call, domainOf, notAllowed, type Route } from './call.ts';
import { PublicQueue } from './public-queue.ts';
import { Ration } from './rations.ts';

/** Requests a minute from one IP address without a token. An export counts against both limits. */
export interface PublicLimits {
  calls: number;
  exports: number;
}

export const PUBLIC_LIMITS: PublicLimits = { calls: 120, exports: 5 };

export function bearerTokenOf({ headers }: FastifyRequest): string | undefined {
  return /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];
}

/** Without a caller, the context is anonymous and its region comes from the host name. */
export function contextOf(platform: Platform, request: FastifyRequest, caller?: Caller): Context {
  const language = /^en\b/i.test(request.headers['accept-language'] ?? '') ? 'en' : 'zh';

  return contextFor(
    platform,
    caller ?? { ...publicCaller, region: platform.configuration.regionOfDomain(domainOf(request)) },
    language,
    request.ip,
  );
}

async function identify(
  platform: Platform,
  route: Route,
  token: string,
  { headers }: FastifyRequest,
): Promise<Caller> {
  for (const authenticate of route.authenticate ? [route.authenticate] : platform.parts.authenticators) {
    const caller = await authenticate(token, platform, {
      isPolling: POLLING_HEADER in headers,
      path: route.path,
    });
    if (caller) return caller;
  }
  throw new Refusal('unauthorized', phrase('登录已失效，请重新登录'));
}

export function gate(
  platform: Platform,
  limits: PublicLimits,
): (route: Route, request: FastifyRequest, reply: FastifyReply) => Promise<Call> {
  const db = platform.database.sql;
  const [calls, exports] = [new Ration(db, 'calls', limits.calls), new Ration(db, 'exports', limits.exports)];
  const limitExports = async (call: Call): Promise<void> => void (await exports.take(call));
  const queue = new PublicQueue();

  return async (route, request, reply) => {
    const asked = {
      request,
      reply,
      params: new Params(request.query as object),
      segments: request.params as Call['segments'],
    };
    const asPublic = { ...contextOf(platform, request), ...asked };
    const access = typeof route.access === 'function' ? route.access(asPublic) : route.access;
    const token = access === 'public' ? undefined : bearerTokenOf(request);
    if (!token && access === 'signedIn') throw notAllowed(asPublic);

    const caller = token ? await identify(platform, route, token, request) : undefined;
    await platform.configuration.refresh(db, caller ? caller.revision : await calls.take(asPublic));
    reply.header(REVISION_HEADER, platform.configuration.revision);
    if (caller?.sessionSeconds !== undefined) reply.header(SESSION_SECONDS_HEADER, caller.sessionSeconds);
    const call = {
      ...contextOf(platform, request, caller),
      ...asked,
      ...(!caller && { limitExports, queue }),
    };
    if (route.permits?.(call) === false) throw notAllowed(call);
    return call;
  };
}
