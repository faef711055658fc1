import { lazy } from 'react';
import type { WebPlugin } from 'qiping/web';

export default {
  routes: [
    {
      path: '/Labels',
      title: '打印标签',
      Component: lazy(() => import('./Labels.tsx')),
    },
  ],
} satisfies WebPlugin;
