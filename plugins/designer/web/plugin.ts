import { lazy } from 'react';
import { DESIGNER_SCREEN, type WebPlugin } from 'qiping/web';

export default {
  screens: { [DESIGNER_SCREEN]: lazy(() => import('./Designer.tsx')) },
} satisfies WebPlugin;
