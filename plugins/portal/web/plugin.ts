import { lazy } from 'react';
import type { WebPlugin } from 'qiping/web';

export const HOME_PATH = '/Main';

export default {
  routes: [{ path: HOME_PATH, title: '首页', Component: lazy(() => import('./Main.tsx')) }],
} satisfies WebPlugin;
