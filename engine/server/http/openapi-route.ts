import { OPENAPI } from '../../schema/protocol.ts';
import { openApiOf } from '../openapi/document.ts';
import type { Route } from './call.ts';

/** Describes the endpoints that schemas declare, and those of `routes` that the caller is permitted to use. */
export function openApiRoute(routes: Route[]): Route {
  return {
    method: 'GET',
    path: OPENAPI,
    access: 'either',
    handle: (call) =>
      openApiOf(
        call,
        routes.filter((route) => route.permits?.(call) !== false),
      ),
  };
}
