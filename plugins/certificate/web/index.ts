import { lazy } from 'react';
import type { Screen } from '../../../engine/web/app-state.ts';
import { CERTIFICATE_PAGE } from '../protocol.ts';

export const certificateScreen: Screen = {
  path: CERTIFICATE_PAGE,
  title: '特种设备使用登记证',
  isPublic: true,
  Component: lazy(() => import('./Certificate.tsx')),
};
