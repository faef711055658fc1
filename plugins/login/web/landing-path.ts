import { type AppState, canOpen } from 'qiping/web';

/** Whether the browser would take this for an address on this site. */
function isLocal(url: string): boolean {
  return /^\/(?![/\\])[^\p{Cc}\\]*$/u.test(url);
}

/** Where a user goes after login: the URL they asked for, else their landing page if they may open it, else home. */
export function landingPath(
  appState: AppState,
  redirect: string | null,
  landing = appState.session?.landing ?? null,
): string {
  const { site, homePath } = appState;
  if (redirect && redirect !== '/' && isLocal(redirect)) return redirect;
  return landing && canOpen(appState, landing) && !(site.loginToMain && landing === '/Dashboard')
    ? landing
    : homePath;
}
