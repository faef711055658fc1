import { lazy } from 'react';
import type { WebPlugin } from 'qiping/web';
import type { Entry } from '../protocol.ts';
import { handOver } from './redirects.ts';

/** The screens that a partner's link may open, each with the call that it makes. */
const SCREENS: Record<string, Entry> = {
  '/FreeLogin': 'FreeLogin',
  '/Qrcode': 'FreeLogin',
  '/SLogin': 'SLogin',
  '/Province': 'ProviceLogin',
  '/Auth': 'Authlogin',
  '/cbCz': 'CZIdentityAuthenticationLogin',
};

export default {
  routes: Object.entries(SCREENS).map(([path, entry]) => ({
    path,
    title: '登录',
    isPublic: true,
    Component: lazy(async () => ({ default: (await import('./entryScreen.tsx')).entryScreen(entry) })),
  })),
  slots: { main: [lazy(() => import('./PartnerLinks.tsx'))] },
  afterSignIn: handOver,
} satisfies WebPlugin;
