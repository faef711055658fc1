import { lazy } from 'react';
import type { Screen } from '../app-state.ts';

const Component = lazy(() => import('./Dashboard.tsx'));

export const dashboardScreens: Screen[] = ['/Dashboard', '/'].map((path) => ({
  path,
  title: '工作看板',
  Component,
}));
