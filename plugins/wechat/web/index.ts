import { lazy } from 'react';
import type { Screen } from '../../../engine/web/app-state.ts';
import { CALLBACK } from '../protocol.ts';

export const wechatScreen: Screen = {
  path: CALLBACK,
  title: '微信登录',
  isPublic: true,
  Component: lazy(() => import('./Callback.tsx')),
};

export const wechatSlots = {
  login: [lazy(() => import('./WechatLogin.tsx'))],
  account: [lazy(() => import('./WechatSetting.tsx'))],
};
