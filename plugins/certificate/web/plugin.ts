import { lazy } from 'react';
import type { WebPlugin } from 'qiping/web';
import { CERTIFICATE_PAGE } from '../protocol.ts';

export default {
  routes: [
    {
      path: CERTIFICATE_PAGE,
      title: '特种设备使用登记证',
      isPublic: true,
      Component: lazy(() => import('./Certificate.tsx')),
    },
  ],
} satisfies WebPlugin;
