import { lazy } from 'react';
import { DOCUMENT_SCREEN } from '../../schema/view/document-view.ts';
import type { ScreenRoute } from '../web-plugin.ts';

export const documentScreen: ScreenRoute = {
  path: `${DOCUMENT_SCREEN}/:group/:page/:action`,
  title: '单据',
  Component: lazy(() => import('./DocumentScreen.tsx')),
};
