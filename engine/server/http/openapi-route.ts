import { OPENAPI } from '../../schema/protocol.ts';
import { buildOpenApi } from '../openapi/document.ts';
import type { Route } from '../request-context.ts';

/** Describes the endpoints that schemas declare, and those of `routes` that the caller is permitted to use. */
export function openApiRoute(routes: Route[]): Route {
  return {
    method: 'GET',
    path: OPENAPI,
    access: 'either',
    handle: (context) =>
      buildOpenApi(
        context,
        routes.filter((route) => route.permits?.(context) !== false),
      ),
  };
}
