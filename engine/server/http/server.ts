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
import { serveWebFolders } from '../outside/serve-web-folders.ts';
import type { Platform } from '../platform.ts';
import { SetupError, STATUSES } from '../refusal.ts';
import { checkBodyLimits } from './body-limits.ts';
import { notFound, type Route } from './call.ts';
import { type CallListener, logTo, noteAdmitted, recordCalls, requestIdOf } from './call-log.ts';
import { limited, QUERY_SECONDS } from './call-terms.ts';
import { declaredRoutes } from './declared-routes.ts';
import { Flights } from './drain.ts';
import { errorReplyOf } from './error-reply.ts';
import { contextOf, gate, PUBLIC_LIMITS, type PublicLimits } from './gate.ts';
import { importRoutes } from './import-routes.ts';
import { openApiRoute } from './openapi-route.ts';
import { pageRoutes } from './page-routes.ts';
import { POLICY } from './screen-route.ts';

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
  onCall?: CallListener;
}

declare module 'fastify' {
  interface FastifyInstance {
    drain: Flights['drain'];
    /** Makes `drain` wait for work that outlasts its handler. */
    keep: Flights['keep'];
  }
}

const RETRY_SECONDS = 5;
const USUAL_BODY_BYTES = 2 ** 20;
const FORM = 'application/x-www-form-urlencoded';

/** Intranets often use plain HTTP, so the headers that need HTTPS are off. */
const SECURITY_HEADERS = {
  strictTransportSecurity: false,
  crossOriginOpenerPolicy: false,
  originAgentCluster: false,
  contentSecurityPolicy: { useDefaults: false, directives: POLICY },
};

function answerError(
  platform: Platform,
  log: Logger | undefined,
  error: Error,
  request: FastifyRequest,
  reply: FastifyReply,
): void {
  const report = log && ((err: unknown) => log.error({ requestId: request.id, err }, 'failed'));
  const { status, body } = errorReplyOf(error, contextOf(platform, request).t, report);
  if (status === STATUSES.unavailable) reply.header('retry-after', RETRY_SECONDS);
  reply.status(status).type('application/json').send(body);
}

/** An asset's name contains its hash, so it is cached for ever. Any other path belongs to the web app's router. */
async function serveWebApp(app: FastifyInstance, webRoot: string): Promise<void> {
  const index = await readFile(join(webRoot, 'index.html'));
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
    return reply.type('text/html; charset=utf-8').header('cache-control', 'no-cache').send(index);
  });
}

export function routesOf({ parts }: Platform): Route[] {
  const listed = [...pageRoutes, ...parts.routes];
  return [...listed, openApiRoute(listed), ...importRoutes, ...declaredRoutes];
}

export async function createServer(
  platform: Platform,
  {
    webRoot,
    trustProxy,
    publicLimits = PUBLIC_LIMITS,
    querySeconds = QUERY_SECONDS,
    log,
    onCall,
  }: ServerOptions,
): Promise<FastifyInstance> {
  const onError = answerError.bind(undefined, platform, log);
  const app = fastify({
    trustProxy,
    genReqId: requestIdOf,
    routerOptions: { caseSensitive: false },
    frameworkErrors: onError,
    forceCloseConnections: true,
  });
  app.setErrorHandler(onError);
  const flights = new Flights(app);
  app.decorate('drain', () => flights.drain());
  app.decorate('keep', flights.keep.bind(flights));
  recordCalls(app, compact([log && logTo(log), onCall]));
  await app.register(helmet, SECURITY_HEADERS);
  await app.register(cookie);
  await app.register(multipart, {
    limits: { files: 1, fields: 10, fileSize: UPLOAD_LIMITS.megabytes * 2 ** 20 },
  });
  await serveWebApp(app, webRoot);
  await serveWebFolders(app, webRoot, platform.parts.outside);

  app.get('/healthz', () =>
    platform.configuration.refresh(platform.database.sql).then(() => ({ status: 'ok' })),
  );
  const admit = gate(platform, publicLimits);
  const answer = async (route: Route, request: FastifyRequest, reply: FastifyReply): Promise<unknown> => {
    checkBodyLimits(request.body);
    const call = await admit(route, request, reply.header('cache-control', 'no-store'));
    noteAdmitted(call);
    return handleIdempotently(route, limited(call, querySeconds));
  };
  const add = (scope: FastifyInstance, route: Route): void => {
    if (!route.access)
      throw new SetupError(`${route.method} ${route.path} does not say who may call it. Give it "access".`);
    scope.route({
      method: route.method,
      url: route.path,
      bodyLimit: route.bodyLimit ?? USUAL_BODY_BYTES,
      // Parsing a large body blocks the process, so the caller is authorized before it is read.
      ...((route.bodyLimit ?? 0) > USUAL_BODY_BYTES && {
        async onRequest(request, reply) {
          if (!(Number(request.headers['content-length']) <= USUAL_BODY_BYTES))
            await admit(route, request, reply);
        },
      }),
      handler: (request, reply) => flights.keep(answer(route, request, reply)),
    });
  };
  const [ofForms, others] = partition(routesOf(platform), 'takesForm');
  for (const route of others) add(app, route);
  // Any site can make a browser post a form, so only routes with `takesForm` get the parser.
  await app.register((forms, _, done) => {
    forms.removeAllContentTypeParsers();
    forms.addContentTypeParser<string>(FORM, { parseAs: 'string' }, (_request, body, parsed) =>
      parsed(null, Object.fromEntries(new URLSearchParams(body))),
    );
    for (const route of ofForms) add(forms, route);
    done();
  });
  return app;
}
