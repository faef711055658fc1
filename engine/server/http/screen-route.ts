/** The content security policy, and how a plugin widens it for one of its screens. */
import { map, mergeWith, union } from 'lodash-es';
import type { RequestContext, Route } from '../request-context.ts';

/** antd needs inline styles. */
export const CONTENT_SECURITY_POLICY = {
  'default-src': ["'self'"],
  'script-src': ["'self'"],
  'style-src': ["'self'", "'unsafe-inline'"],
  'img-src': ["'self'", 'data:', 'blob:'],
  'object-src': ["'none'"],
  'base-uri': ["'none'"],
  'form-action': ["'self'"],
  'frame-ancestors': ["'self'"],
};

/** The additional sources that a screen may load from, by directive. */
export type PolicySources = Partial<
  Record<`${'connect' | 'font' | 'img' | 'media' | 'script' | 'style' | 'worker'}-src`, string[]>
>;

/** The Content-Security-Policy header, widened by these sources. */
export function policyWith(more: PolicySources): string {
  const invalid = Object.values(more)
    .flat()
    .find((source) => !/^[\w'*.:/-]+$/.test(source));
  if (invalid !== undefined) throw new Error(`"${invalid}" is not one source of a content security policy.`);
  const policy = mergeWith(
    { ...CONTENT_SECURITY_POLICY },
    more,
    (own: string[] | undefined, added: string[] | undefined) =>
      union(own ?? CONTENT_SECURITY_POLICY['default-src'], added),
  );
  return map(policy, (sources: string[], name) => [name, ...sources].join(' ')).join(';');
}

/**
 * Serves the web app at a screen's path with a wider content security policy. A policy belongs to the document, so the
 * screen must be entered by a page load rather than by the router. A page load sends no token, so the context is
 * anonymous.
 */
export function screenRoute(
  path: string,
  sourcesFor: (context: RequestContext) => PolicySources | Promise<PolicySources>,
): Route {
  return {
    method: 'GET',
    path,
    access: 'public',
    async handle(context) {
      context.reply.header('content-security-policy', policyWith(await sourcesFor(context))).callNotFound();
      return context.reply;
    },
  };
}
