import { lazy } from 'react';
import type { WebPlugin } from 'qiping/web';

export default {
  routes: [{ path: '/DashboardBig', title: '监管大屏', Component: lazy(() => import('./Cockpit.tsx')) }],
} satisfies WebPlugin;
