import { lazy } from 'react';
import type { WebPlugin } from 'qiping/web';

export default {
  routes: [
    {
      path: '/InspectionReport',
      title: '车用气瓶定期检验报告',
      Component: lazy(() => import('./Report.tsx')),
    },
  ],
} satisfies WebPlugin;
