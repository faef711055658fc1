import { lazy } from 'react';
import type { ScreenRoute } from '../web-plugin.ts';

export const apiScreen: ScreenRoute = {
  path: '/ApiDocs',
  title: '接口文档',
  isListedFor: ({ isManager }) => isManager === true,
  Component: lazy(() => import('./ApiBrowser.tsx')),
};
