import { lazy } from 'react';
import type { Screen } from '../app-state.ts';

export const apiScreen: Screen = {
  path: '/ApiDocs',
  title: '接口文档',
  isListedFor: ({ isManager }) => isManager === true,
  Component: lazy(() => import('./ApiBrowser.tsx')),
};
