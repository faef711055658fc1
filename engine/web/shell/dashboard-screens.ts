import { lazy } from 'react';
import type { ScreenRoute } from '../web-plugin.ts';

const Component = lazy(() => import('./Dashboard.tsx'));

export const dashboardScreens: ScreenRoute[] = ['/Dashboard', '/'].map((path) => ({
  path,
  title: '工作看板',
  Component,
}));
