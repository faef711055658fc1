import { lazy } from 'react';
import type { Screen } from '../../../engine/web/app-state.ts';

export const feedbackScreen: Screen = {
  path: '/MyFeedback',
  title: '我的反馈',
  isListedFor: () => true,
  Component: lazy(() => import('./MyFeedback.tsx')),
};
