import { lazy } from 'react';
import { listMenuPages, type WebPlugin } from 'qiping/web';
import { MONITORS_PAGE, SCREEN } from '../protocol.ts';

/** A document keeps the content security policy of the URL that it was loaded from, wherever the router goes later. */
export const INITIAL_URL = location.pathname + location.search;

export default {
  routes: [
    {
      path: SCREEN,
      title: '阳光充装',
      isListedFor: ({ menu }) => listMenuPages(menu).some(({ name }) => name === MONITORS_PAGE),
      Component: lazy(() => import('./Sunshine.tsx')),
    },
  ],
} satisfies WebPlugin;
