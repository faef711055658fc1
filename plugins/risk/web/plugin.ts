import { lazy } from 'react';
import type { WebPlugin } from 'qiping/web';
import { RISK_SCREEN } from '../protocol.ts';

export default {
  screens: { [RISK_SCREEN]: lazy(() => import('./RiskMap.tsx')) },
} satisfies WebPlugin;
