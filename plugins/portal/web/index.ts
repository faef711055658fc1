import { lazy } from 'react';
import type { Screen } from '../../../engine/web/app-state.ts';

export const mainScreen: Screen = {
  path: '/Main',
  title: '首页',
  Component: lazy(() => import('./Main.tsx')),
};
