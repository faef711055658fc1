import { lazy } from 'react';
import type { Screen } from '../../../engine/web/app-state.ts';

export const labelsScreen: Screen = {
  path: '/Labels',
  title: '打印标签',
  Component: lazy(() => import('./Labels.tsx')),
};
