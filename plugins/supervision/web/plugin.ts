import { lazy } from 'react';
import type { WebPlugin } from 'qiping/web';

export default {
  routes: [
    {
      path: '/MyFeedback',
      title: '我的反馈',
      isListedFor: () => true,
      Component: lazy(() => import('./MyFeedback.tsx')),
    },
  ],
} satisfies WebPlugin;
