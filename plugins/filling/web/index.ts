import { lazy } from 'react';
import type { AppConfig } from '../../../engine/web/app-state.ts';
import { DESK_SCREEN } from '../protocol.ts';

export const fillingScreens: AppConfig['pageScreens'] = {
  [DESK_SCREEN]: lazy(() => import('./StationDesk.tsx')),
};
