import { lazy, type ReactNode, useContext } from 'react';
import { Navigate, Outlet, Route, Routes as Switch, useLocation } from 'react-router-dom';
import { withParams } from '../../schema/url.ts';
import { t } from '../language.ts';
import { SchemaReloadsContext } from '../watch/schema-reloads.ts';
import { loadShell } from './preload.ts';
import { useTitle } from '../useTitle.ts';
import { useAppState } from '../app-state.ts';
import type { ScreenRoute } from '../web-plugin.ts';

const Shell = lazy(loadShell);
const PublicPage = lazy(() => import('../shell/PublicPage.tsx'));

/** Redirects a user who is not signed in to the login page, remembering the URL that they asked for. */
function RequireSession(): ReactNode {
  const { session, loginPath } = useAppState();
  const { pathname, search } = useLocation();
  if (session) return <Outlet />;
  return (
    <Navigate
      replace
      to={withParams(loginPath, { redirect: pathname === '/' ? undefined : pathname + search })}
    />
  );
}

function TitledScreen({ title, Component }: ScreenRoute): ReactNode {
  useTitle(t(title));
  return <Component key={useContext(SchemaReloadsContext)} />;
}

export function Routes(): ReactNode {
  const { plugins, site, homePath } = useAppState();
  const renderRoute = (screen: ScreenRoute): ReactNode => (
    <Route key={screen.path} path={screen.path} element={<TitledScreen {...screen} />} />
  );
  return (
    <Switch>
      {plugins.routes.filter(({ isPublic }) => isPublic).map(renderRoute)}
      {site.publicPages.map(({ id, route }) => (
        <Route key={id} path={route} element={<PublicPage id={id} />} />
      ))}
      <Route element={<RequireSession />}>
        {plugins.routes.filter(({ isPublic }) => !isPublic).map(renderRoute)}
        <Route path="/:group/:page?" element={<Shell />} />
        <Route path="*" element={<Navigate replace to={homePath} />} />
      </Route>
    </Switch>
  );
}
