import { lazy } from 'react';
import type { Screen } from '../../../engine/web/app/world.ts';

export { identity } from './identity.ts';

export const loginScreen: Screen = {
  path: '/Login',
  title: '登录',
  isOpen: true,
  Component: lazy(() => import('./Login.tsx')),
};
