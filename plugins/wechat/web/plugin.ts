import { lazy } from 'react';
import type { WebPlugin } from 'qiping/web';
import { CALLBACK_PATH } from '../protocol.ts';

export default {
  routes: [
    {
      path: CALLBACK_PATH,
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
