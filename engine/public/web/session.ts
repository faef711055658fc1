/**
 * The site, the signed-in user and their menu.
 *
 * @example
 * const { site, session } = useAppState();
 */
export { type AppState, canOpen, listMenuPages, useAppState } from '../../web/app-state.ts';
export type { MenuNode } from '../../schema/view/views.ts';
export { MANAGER } from '../../schema/caller.ts';

// For a plugin that signs users in.
export { sessionApi, storedToken } from '../../web/api.ts';
export { preloadShell } from '../../web/app/preload.ts';
