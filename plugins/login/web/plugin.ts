import { lazy } from 'react';
import type { WebPlugin } from 'qiping/web';

export { authProvider } from './auth-provider.ts';

export const LOGIN_PATH = '/Login';

export default {
  routes: [
    {
      path: LOGIN_PATH,
      title: '登录',
      isPublic: true,
      Component: lazy(() => import('./Login.tsx')),
    },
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
  ],
} satisfies WebPlugin;
