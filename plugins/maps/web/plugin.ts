import { lazy } from 'react';
import type { WebPlugin } from 'qiping/web';
import { BOUNDARIES_SCREEN } from '../protocol.ts';

export default {
  screens: { [BOUNDARIES_SCREEN]: lazy(() => import('./Boundaries.tsx')) },
} satisfies WebPlugin;
