import { lazy } from 'react';
import type { AppConfig } from '../../../engine/web/app-state.ts';
import { RISK_SCREEN } from '../protocol.ts';

export const riskScreens: AppConfig['pageScreens'] = {
  [RISK_SCREEN]: lazy(() => import('./RiskMap.tsx')),
};
