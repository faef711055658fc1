import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import cookie from '@fastify/cookie';
import helmet from '@fastify/helmet';
import multipart from '@fastify/multipart';
import serveStatic from '@fastify/static';
import fastify, { type FastifyInstance, type FastifyReply, type FastifyRequest } from 'fastify';
import { compact, partition } from 'lodash-es';
import type { Logger } from 'pino';
import { UPLOAD_LIMITS } from '../../schema/protocol.ts';
import { handleIdempotently } from '../idempotency/idempotent.ts';
import { serveWebFolders } from './serve-web-folders.ts';
import { catalogFor, type Runtime } from '../runtime.ts';
import { SetupError, ERROR_STATUSES } from '../errors.ts';
import { checkBodyLimits } from './body-limits.ts';
import { notFound, type Route } from '../request-context.ts';
import { type RequestListener, logTo, rememberContext, recordRequests, requestIdOf } from './request-log.ts';
import { withRequestLimits, QUERY_SECONDS } from './request-limits.ts';
import { declaredRoutes } from './declared-routes.ts';
import { InFlightRequests } from './in-flight-requests.ts';
import { errorReplyOf } from '../error-reply.ts';
import { contextOfRequest, createAuthorizer, PUBLIC_LIMITS, type PublicLimits } from './authorize.ts';
import { healthCheck } from './health.ts';
import { importRoutes } from './import-routes.ts';
import { inboxRoutes } from './inbox-routes.ts';
import { renderIndexHtml } from './index-html.ts';
import { openApiRoute } from './openapi-route.ts';
import { pageRoutes } from './page-routes.ts';
import { CONTENT_SECURITY_POLICY } from './screen-route.ts';
import { pluginRoutes } from './plugin-routes.ts';

export interface ServerOptions {
  /** The folder of the built web app. */
  webRoot: string;
  /** The addresses of the proxies whose X-Forwarded-For header is trusted. */
  trustProxy?: string;
  publicLimits?: PublicLimits;
  /** The timeout of one statement of a read, in seconds. 0 means no timeout. */
  querySeconds?: number;
  /** Without it, failures are printed and requests are not logged. */
  log?: Logger;
  onRequest?: RequestListener;
}

declare module 'fastify' {
  interface FastifyInstance {
    drain: InFlightRequests['drain'];
    /** Makes `drain` wait for work that outlasts its handler. */
    keep: InFlightRequests['track'];
  }
}

const RETRY_SECONDS = 5;
const DEFAULT_BODY_BYTES = 2 ** 20;
const FORM = 'application/x-www-form-urlencoded';

/** Intranets often use plain HTTP, so the headers that need HTTPS are off. */
const SECURITY_HEADERS = {
  strictTransportSecurity: false,
  crossOriginOpenerPolicy: false,
  originAgentCluster: false,
  contentSecurityPolicy: { useDefaults: false, directives: CONTENT_SECURITY_POLICY },
};

function sendError(
  runtime: Runtime,
  log: Logger | undefined,
  error: Error,
  request: FastifyRequest,
  reply: FastifyReply,
): void {
  const report = log && ((err: unknown) => log.error({ requestId: request.id, err }, 'failed'));
  const { status, body } = errorReplyOf(error, contextOfRequest(runtime, request).t, report);
  if (status === ERROR_STATUSES.unavailable) reply.header('retry-after', RETRY_SECONDS);
  reply.status(status).type('application/json').send(body);
}

/** An asset's name contains its hash, so it is cached for ever. Any other path belongs to the web app's router. */
async function serveWebApp(app: FastifyInstance, webRoot: string, runtime: Runtime): Promise<void> {
  const template = await readFile(join(webRoot, 'index.html'), 'utf8');
  await app.register(serveStatic, {
    root: join(webRoot, 'assets'),
    prefix: '/assets/',
    preCompressed: true,
    immutable: true,
    maxAge: '1y',
  });
  app.setNotFoundHandler((request, reply) => {
    if (!['GET', 'HEAD'].includes(request.method) || request.url.startsWith('/assets/'))
      throw notFound({ request });
    const index = renderIndexHtml(template, catalogFor(runtime));
    return reply.type('text/html; charset=utf-8').header('cache-control', 'no-cache').send(index);
  });
}

export function routesOf({ registry, schemas }: Runtime): Route[] {
  const listed = [...pageRoutes, ...inboxRoutes, ...pluginRoutes(registry)];
  return [...listed, openApiRoute(listed), ...importRoutes, ...declaredRoutes(schemas.catalog())];
}

export async function createServer(
  runtime: Runtime,
  {
    webRoot,
    trustProxy,
    publicLimits = PUBLIC_LIMITS,
    querySeconds = QUERY_SECONDS,
    log,
    onRequest: onCall,
  }: ServerOptions,
): Promise<FastifyInstance> {
  const onError = sendError.bind(undefined, runtime, log);
  const app = fastify({
    trustProxy,
    genReqId: requestIdOf,
    routerOptions: { caseSensitive: false },
    frameworkErrors: onError,
    forceCloseConnections: true,
  });
  app.setErrorHandler(onError);
  const inFlight = new InFlightRequests(app);
  app.decorate('drain', () => inFlight.drain());
  app.decorate('keep', inFlight.track.bind(inFlight));
  recordRequests(app, compact([log && logTo(log), onCall]));
  await app.register(helmet, SECURITY_HEADERS);
  await app.register(cookie);
  await app.register(multipart, {
    limits: { files: 1, fields: 10, fileSize: UPLOAD_LIMITS.megabytes * 2 ** 20 },
  });
  await serveWebApp(app, webRoot, runtime);
  await serveWebFolders(app, webRoot, runtime.registry.plugins);

  app.get('/healthz', healthCheck(runtime));
  const authorize = createAuthorizer(runtime, publicLimits);
  const handleRequest = async (
    route: Route,
    request: FastifyRequest,
    reply: FastifyReply,
  ): Promise<unknown> => {
    checkBodyLimits(request.body);
    const context = await authorize(route, request, reply.header('cache-control', 'no-store'));
    rememberContext(context);
    return handleIdempotently(route, withRequestLimits(context, querySeconds));
  };
  const add = (scope: FastifyInstance, route: Route): void => {
    if (!route.access)
      throw new SetupError(`${route.method} ${route.path} does not say who may call it. Give it "access".`);
    scope.route({
      method: route.method,
      url: route.path,
      bodyLimit: route.bodyLimit ?? DEFAULT_BODY_BYTES,
      // Parsing a large body blocks the process, so the caller is authorized before it is read.
      ...((route.bodyLimit ?? 0) > DEFAULT_BODY_BYTES && {
        async onRequest(request, reply) {
          if (!(Number(request.headers['content-length']) <= DEFAULT_BODY_BYTES))
            await authorize(route, request, reply);
        },
      }),
      handler: (request, reply) => inFlight.track(handleRequest(route, request, reply)),
    });
  };
  const [formRoutes, others] = partition(routesOf(runtime), 'takesForm');
  for (const route of others) add(app, route);
  // Any site can make a browser post a form, so only routes with `takesForm` get the parser.
  await app.register((forms, _, done) => {
    forms.removeAllContentTypeParsers();
    forms.addContentTypeParser<string>(FORM, { parseAs: 'string' }, (_request, body, parsed) =>
      parsed(null, Object.fromEntries(new URLSearchParams(body))),
    );
    for (const route of formRoutes) add(forms, route);
    done();
  });
  return app;
}
