import { lazy } from 'react';
import type { Screen } from '../../../engine/web/app-state.ts';

export const menuCompareScreen: Screen = {
  path: '/MenuCompare',
  title: '功能对照',
  Component: lazy(() => import('./MenuCompare.tsx')),
};
