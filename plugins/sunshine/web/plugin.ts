import { lazy } from 'react';
import { listMenuPages, type WebPlugin } from 'qiping/web';
import { MONITORS_PAGE, SCREEN } from '../protocol.ts';

/** A document keeps the content security policy of the address that it was loaded at, wherever the router goes later. */
export const LOADED_AT = location.pathname + location.search;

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
