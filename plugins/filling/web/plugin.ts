import { lazy } from 'react';
import type { WebPlugin } from 'qiping/web';
import { DESK_SCREEN } from '../protocol.ts';

export default {
  screens: { [DESK_SCREEN]: lazy(() => import('./StationDesk.tsx')) },
} satisfies WebPlugin;
