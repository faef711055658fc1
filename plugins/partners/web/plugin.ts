import { lazy } from 'react';
import type { WebPlugin } from 'qiping/web';
import type { SsoEndpoint } from '../protocol.ts';
import { redirectAfterSignIn } from './redirects.ts';

/** The screens that a partner's link may open, each with the call that it makes. */
const SCREENS: Record<string, SsoEndpoint> = {
  '/FreeLogin': 'FreeLogin',
  '/Qrcode': 'FreeLogin',
  '/SLogin': 'SLogin',
  '/Province': 'ProviceLogin',
  '/Auth': 'Authlogin',
  '/cbCz': 'CZIdentityAuthenticationLogin',
};

export default {
  routes: Object.entries(SCREENS).map(([path, endpoint]) => ({
    path,
    title: '登录',
    isPublic: true,
    Component: lazy(async () => ({
      default: (await import('./createSsoScreen.tsx')).createSsoScreen(endpoint),
    })),
  })),
  slots: { main: [lazy(() => import('./PartnerLinks.tsx'))] },
  afterSignIn: redirectAfterSignIn,
} satisfies WebPlugin;
