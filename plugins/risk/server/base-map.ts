import { type Catalog, type Host, hostOf, policyWith, type RequestContext, type Route } from 'qiping/plugin';
import { type AmapKeys, BASE_MAP_FRAME } from '../protocol.ts';

const HOSTS = ['https://*.amap.com', 'https://*.autonavi.com'];

/** AMap compiles code and starts workers. Only this frame allows that, so the app's own policy stays as it is. */
export const baseMapFrameRoute: Route = {
  method: 'GET',
  path: BASE_MAP_FRAME,
  // A frame's request carries no token, and the page contains no data.
  access: 'public',
  handle({ reply }) {
    const policy = policyWith({
      'script-src': [...HOSTS, "'unsafe-eval'"],
      'worker-src': ['blob:'],
      'connect-src': HOSTS,
      'img-src': HOSTS,
      'style-src': HOSTS,
    });
    // A key may be bound to a domain, which AMap reads from the referrer.
    reply
      .type('text/html; charset=utf-8')
      .headers({ 'content-security-policy': policy, 'referrer-policy': 'origin' });
    return '<!doctype html><title>AMap</title><body style="margin: 0"><div id="map" style="height: 100vh"></div>';
  },
};

/** A security code belongs to one key, so a host with its own key does not inherit the region's code. */
export function getSecurityJsCode(context: RequestContext): string | undefined {
  const host: (Host & AmapKeys) | undefined = hostOf(context);
  const region: Catalog['region'] & AmapKeys = context.catalog.region;
  const inherited = host?.amapKey ? undefined : region.amapSecurityJsCode;
  return context.runtime.keyring.decrypt(host?.amapSecurityJsCode) ?? inherited;
}
