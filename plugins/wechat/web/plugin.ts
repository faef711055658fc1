import { lazy } from 'react';
import type { WebPlugin } from 'qiping/web';
import { CALLBACK } from '../protocol.ts';

export default {
  routes: [
    {
      path: CALLBACK,
      title: '微信登录',
      isPublic: true,
      Component: lazy(() => import('./Callback.tsx')),
    },
  ],
  slots: {
    login: [lazy(() => import('./WechatLogin.tsx'))],
    account: [lazy(() => import('./WechatSetting.tsx'))],
  },
} satisfies WebPlugin;
