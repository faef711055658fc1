import { lazy } from 'react';
import type { Screen } from '../../../engine/web/app-state.ts';

export const cockpitScreens: Screen[] = [
  { path: '/DashboardBig', title: '监管大屏', Component: lazy(() => import('./Cockpit.tsx')) },
];
