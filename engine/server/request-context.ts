import type { Readable } from 'node:stream';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { holdsGrant, isGranted } from '../schema/access.ts';
import { PUBLIC } from '../schema/caller.ts';
import type { Host } from '../schema/configure/edits.ts';
import { applyHostSettings } from '../schema/configure/hosts.ts';
import { lineageOf } from '../schema/region-code.ts';
import { workbookNameOf } from '../schema/view/export-sheet.ts';
import { isObject } from '../schema/json.ts';
import type { Catalog, Page } from '../schema/model.ts';
import { msg } from '../schema/messages.ts';
import type { ViewContext } from '../schema/view/value-view.ts';
import type { Context } from './runtime.ts';
import type { Authenticate } from './plugin.ts';
import { Params } from './params.ts';
import { RequestError } from './errors.ts';
import type { Schema } from '../schema/openapi.ts';

/** The context of an HTTP request. */
export interface RequestContext extends Context {
  request: FastifyRequest;
  reply: FastifyReply;
  params: Params;
  /** The values of the path's :placeholders. */
  segments: Partial<Record<string, string>>;
  /** How long one statement may run if the request is a read. */
  readSeconds?: number;
  /** Present when the caller's exports are rate-limited. */
  limitExports?: (context: RequestContext) => Promise<void>;
  /** Present when the caller's reads must wait in a queue. */
  queue?: { run(context: RequestContext, read: () => unknown): Promise<unknown> };
}

export interface Route {
  method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  path: string;
  /**
   * `signedIn` requires a token, and `public` ignores one. `either` uses a token if there is one. A function decides
   * for each request, and receives the context that an anonymous caller would have.
   */
  access: Access | ((asPublic: RequestContext) => Access);
  /** Replaces the plugins' authenticators for this route. Other routes do not accept its tokens. */
  authenticate?: Authenticate;
  /** In bytes; 1 MB by default. */
  bodyLimit?: number;
  /** The body is a URL-encoded HTML form instead of JSON, and arrives as an object of strings. */
  takesForm?: boolean;
  /**
   * Every route except a GET accepts an `Idempotency-Key`. Use `ignored` for a route that only reads or signs in, and
   * `byHandler` if the handler calls `idempotent` itself.
   */
  idempotency?: 'ignored' | 'byHandler';
  /** A permission check in addition to `access`. If it returns false, the handler is not called. */
  permits?(context: Context): boolean;
  /** Describes the route in the OpenAPI document. */
  describe?(context: ViewContext): RouteDescription;
  /** Returns the response body. */
  handle(context: RequestContext): unknown;
}

export type Access = 'signedIn' | 'public' | 'either';

/** A 401 for an anonymous caller, and a 403 for anybody else. */
export function notAllowed({ caller }: Context): RequestError {
  if (caller.kind === PUBLIC) return new RequestError('unauthorized', msg('请先登录'));
  return new RequestError('forbidden', msg('对不起，您没有此页面或此操作的权限'));
}

/** Throws unless the caller has the page or, with `grant`, that action of it. */
export function assertGranted(context: Context, page: Page, grant?: string): void {
  const { catalog, caller } = context;
  if (isGranted(catalog, caller, page, grant)) return;
  throw catalog.disabled.has(page.id) && holdsGrant(catalog, caller, page, grant)
    ? new RequestError('switchedOff', catalog.region.code ? msg('此功能已在本地区停用') : msg('此功能已停用'))
    : notAllowed(context);
}

export function notFound({ request }: Pick<RequestContext, 'request'>): RequestError {
  return new RequestError(
    'notFound',
    msg('没有这个地址：{method} {path}', { method: request.method, path: pathOf(request) }),
  );
}

export function pathOf({ url }: FastifyRequest): string {
  return url.replace(/\?.*/s, '');
}

/** Makes the reply a download. `asciiName` is for clients that cannot read an encoded name. */
export function setAttachmentHeaders(
  { reply }: RequestContext,
  mediaType: string,
  name: string,
  asciiName: string,
): void {
  const encoded = encodeURIComponent(name).replace(/[()]/g, (bracket) => (bracket === '(' ? '%28' : '%29'));
  reply.type(mediaType);
  reply.header('content-disposition', `attachment; filename="${asciiName}"; filename*=UTF-8''${encoded}`);
}

export function sendWorkbook(context: RequestContext, title: string, workbook: Readable): Readable {
  setAttachmentHeaders(context, WORKBOOK, workbookNameOf(title, context.now), 'export.xlsx');
  return workbook;
}

/** The parameters of the query string and of a JSON body together. */
export function paramsWithBody({ request }: Pick<RequestContext, 'request'>): Params {
  return new Params({ ...(request.query as object), ...(isObject(request.body) && request.body) });
}

/** The host name that the browser asked for. */
export function domainOf({ headers, hostname }: FastifyRequest): string {
  return String(headers.domain ?? hostname)
    .replace(/:\d+$/, '')
    .toLowerCase();
}

/** The settings of the request's host name. A signed-in user does not get those of another region's host. */
export function hostOf({ runtime, catalog: { region }, request }: RequestContext): Host | undefined {
  const host = runtime.configuration.findHost(domainOf(request));
  return !host?.divisionCode || lineageOf(region.code).includes(host.divisionCode) ? host : undefined;
}

/** The region's title, logo and other branding, with the host's overrides. */
export function brandingOf(context: RequestContext): Catalog['region'] {
  const host = hostOf(context);
  return host ? applyHostSettings(context.catalog, host) : context.catalog.region;
}

/** How the OpenAPI document describes a route. The texts are in the reader's language. */
export interface RouteDescription {
  /** The heading that the route is listed under. */
  tag: string;
  summary?: string;
  description?: string;
  query?: Schema;
  body?: Schema;
  /** The body is a multipart form. */
  isUpload?: boolean;
  /** The schema of each JSON reply that it may send. */
  replies?: Schema[];
  /** The media types of its other replies. */
  files?: string[];
  /** Statuses beyond those that any call may get. */
  errors?: number[];
}

export const WORKBOOK = 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet';

/** The token of the Authorization header, if there is one. */
export function bearerTokenOf({ headers }: FastifyRequest): string | undefined {
  return /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];
}

/** A request's context, or one that a background job has rebuilt from the stored parameters. */
export type ParamsContext = Context & { params: Params };

/** The first language of Accept-Language, which the project may not have. */
export function languageOf({ headers }: FastifyRequest): string | undefined {
  return /^[a-z\d-]{2,35}/i.exec(headers['accept-language'] ?? '')?.[0];
}
