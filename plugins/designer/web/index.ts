import { lazy } from 'react';
import type { AppConfig } from '../../../engine/web/app-state.ts';
import { DESIGNER_SCREEN } from '../../../engine/schema/design/protocol.ts';

export const designerScreens: AppConfig['pageScreens'] = {
  [DESIGNER_SCREEN]: lazy(() => import('./Designer.tsx')),
};
