import { lazy, type ReactNode, useContext } from 'react';
import { Navigate, Outlet, Route, Routes as Switch, useLocation } from 'react-router-dom';
import { withParams } from '../../schema/url.ts';
import { t } from '../language.ts';
import { SavesContext } from '../watch/saves.ts';
import { loadShell } from './head-start.ts';
import { useTitle } from './useTitle.ts';
import { type Screen, useWorld } from './world.ts';

const Shell = lazy(loadShell);
const PublicPage = lazy(() => import('../shell/PublicPage.tsx'));

/** Sends whoever is not signed in to the login, remembering where they wanted to go. */
function Guard(): ReactNode {
  const { session, loginPath } = useWorld();
  const { pathname, search } = useLocation();
  if (session) return <Outlet />;
  return (
    <Navigate
      replace
      to={withParams(loginPath, { redirect: pathname === '/' ? undefined : pathname + search })}
    />
  );
}

function Titled({ title, Component }: Screen): ReactNode {
  useTitle(t(title));
  return <Component key={useContext(SavesContext)} />;
}

export function Routes(): ReactNode {
  const { screens, site, homePath } = useWorld();
  const routeOf = (screen: Screen): ReactNode => (
    <Route key={screen.path} path={screen.path} element={<Titled {...screen} />} />
  );
  return (
    <Switch>
      {screens.filter(({ isOpen }) => isOpen).map(routeOf)}
      {site.publicPages.map(({ id, route }) => (
        <Route key={id} path={route} element={<PublicPage id={id} />} />
      ))}
      <Route element={<Guard />}>
        {screens.filter(({ isOpen }) => !isOpen).map(routeOf)}
        <Route path="/:group/:page?" element={<Shell />} />
        <Route path="*" element={<Navigate replace to={homePath} />} />
      </Route>
    </Switch>
  );
}
