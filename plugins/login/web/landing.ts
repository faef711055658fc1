import { canOpen, type World } from '../../../engine/web/app/world.ts';

/** Where a user goes after login: the link that they came by, else their role's page if they have it, else home. */
export function landingOf(world: World, redirect: string | null): string {
  const { session, site, homePath } = world;
  if (redirect && /^\/[^/\\]/.test(redirect)) return redirect;
  const landing = session?.landing;
  return landing && canOpen(world, landing) && !(site.loginToMain && landing === '/Dashboard')
    ? landing
    : homePath;
}
