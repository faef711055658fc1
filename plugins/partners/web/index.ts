import { lazy } from 'react';
import type { Screen } from '../../../engine/web/app-state.ts';
import type { Entry } from '../protocol.ts';

/** The screens that a partner's link may open, each with the call that it makes. */
const SCREENS: Record<string, Entry> = {
  '/FreeLogin': 'FreeLogin',
  '/Qrcode': 'FreeLogin',
  '/SLogin': 'SLogin',
  '/Province': 'ProviceLogin',
  '/Auth': 'Authlogin',
  '/cbCz': 'CZIdentityAuthenticationLogin',
};

export const entryScreens = Object.entries(SCREENS).map(([path, entry]): Screen => ({
  path,
  title: '登录',
  isPublic: true,
  Component: lazy(async () => ({ default: (await import('./entryScreen.tsx')).entryScreen(entry) })),
}));

export const partnerSlots = { main: [lazy(() => import('./PartnerLinks.tsx'))] };
