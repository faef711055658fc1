import { type AppState, canOpen } from 'qiping/web';

/** Whether the browser would take this for an address on this site. */
function isLocal(address: string): boolean {
  return /^\/(?![/\\])[^\p{Cc}\\]*$/u.test(address);
}

/** Where a user goes after login: the link that they came by, else their landing page if they have it, else home. */
export function landingOf(
  world: AppState,
  redirect: string | null,
  landing = world.session?.landing ?? null,
): string {
  const { site, homePath } = world;
  if (redirect && redirect !== '/' && isLocal(redirect)) return redirect;
  return landing && canOpen(world, landing) && !(site.loginToMain && landing === '/Dashboard')
    ? landing
    : homePath;
}
