/**
 * Routes, and helpers for their requests and replies.
 *
 * @example
 * const overdue: Route = {
 *   method: 'GET',
 *   path: '/api/plugins/lending/overdue',
 *   access: { page: 'Lending/Loans' },
 *   handle: (call) => countRows(call, 'loan', { where: { dueOn: { lt: 'today' } } }),
 * };
 */

// A route, and what its handler receives.
export type {
  PluginRoute as Route,
  Call,
  PageParams as Params,
  PageRows as Rows,
} from '../server/plugin-route.ts';
export type { RequestContext } from '../server/request-context.ts';
export { Params as RequestParams } from '../server/params.ts';
export type { ErrorReply } from '../schema/view/views.ts';

// Reading a request.
export { paramsWithBody, bearerTokenOf, domainOf, hostOf, brandingOf } from '../server/request-context.ts';
export { pagingOf, parseListRequest } from '../server/http/rows-reply.ts';
export { networkOf } from '../server/network.ts';
export { readUpload } from '../server/http/uploads.ts';
export type { Host } from '../schema/configure/edits.ts';
export { publicUrl } from '../server/runtime.ts';

// Refusing it.
export { assertGranted, notAllowed, notFound } from '../server/request-context.ts';

// Answering from a declared list, detail or dashboard.
export { replyWithList } from '../server/http/rows-reply.ts';
export { readRecord, readTab } from '../server/http/detail-readers.ts';
export { readPanel } from '../server/http/dashboards.ts';
export { keyFilter } from '../schema/link/detail.ts';

// Retries.
export { idempotent } from '../server/idempotency/idempotent.ts';
export { saveReply } from '../server/idempotency/record.ts';

// Screens that load from other hosts.
export { screenRoute, policyWith } from '../server/http/screen-route.ts';

// Describing a route in OpenAPI.
export type { RouteDescription } from '../server/request-context.ts';
export type { Schema, Properties } from '../schema/openapi.ts';
export { inputProperties } from '../server/openapi/writes.ts';
export { objectOf, listOf, oneOf, orNull, TEXT, BOOLEAN } from '../server/openapi/json-schemas.ts';
