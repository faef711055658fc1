import { lazy } from 'react';
import type { WebPlugin } from 'qiping/web';

export default {
  routes: [
    {
      path: '/MenuCompare',
      title: '功能对照',
      Component: lazy(() => import('./MenuCompare.tsx')),
    },
  ],
} satisfies WebPlugin;
