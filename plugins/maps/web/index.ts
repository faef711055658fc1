import { lazy } from 'react';
import type { AppConfig } from '../../../engine/web/app-state.ts';
import { BOUNDARIES_SCREEN } from '../protocol.ts';

export const mapsScreens: AppConfig['pageScreens'] = {
  [BOUNDARIES_SCREEN]: lazy(() => import('./Boundaries.tsx')),
};
