import { lazy } from 'react';
import type { Screen } from '../../../engine/web/app-state.ts';

export { identity } from './identity.ts';

export const loginScreen: Screen = {
  path: '/Login',
  title: '登录',
  isPublic: true,
  Component: lazy(() => import('./Login.tsx')),
};

export const accountScreens: Screen[] = [
  {
    path: '/Account',
    title: '账号安全',
    isListedFor: ({ operatorName }) => !operatorName,
    Component: lazy(() => import('./Account.tsx')),
  },
  {
    path: '/SuperuserLogin',
    title: '以其他用户的身份进入',
    isListedFor: ({ isManager }) => isManager === true,
    Component: lazy(() => import('./SuperuserLogin.tsx')),
  },
];
