import { lazy } from 'react';
import type { Assembly } from '../../../engine/web/app/world.ts';
import { DESK_SCREEN } from '../protocol.ts';

export const fillingScreens: Assembly['pageScreens'] = {
  [DESK_SCREEN]: lazy(() => import('./StationDesk.tsx')),
};
