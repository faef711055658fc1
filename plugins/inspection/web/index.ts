import { lazy } from 'react';
import type { Screen } from '../../../engine/web/app-state.ts';

export const reportScreen: Screen = {
  path: '/InspectionReport',
  title: '车用气瓶定期检验报告',
  Component: lazy(() => import('./Report.tsx')),
};
