import { Result, Spin } from 'antd';
import { lazy, memo, type ReactNode, useCallback, useContext, useRef, useState } from 'react';
import type { PageView } from '../../schema/view/views.ts';
import { pollingApi, CONFIG_CHANGED, signedInApi, useApi } from '../api.ts';
import { useTitle } from '../useTitle.ts';
import { useAppState } from '../app-state.ts';
import { LazyBoundary } from '../LazyBoundary.tsx';
import { ErrorAlert } from '../ErrorAlert.tsx';
import { t } from '../language.ts';
import { ListPage } from '../list/ListPage.tsx';
import { findPrefetched, readSchema } from '../prefetch.ts';
import { useRequest } from '../useRequest.ts';
import { useWindowEvent } from '../useWindowEvent.ts';
import { SchemaReloadsContext } from '../watch/schema-reloads.ts';
import { schemaUrl } from './prefetch-page.ts';

const ReportPage = lazy(() => import('../report/ReportPage.tsx'));
const DashboardPage = lazy(() => import('./DashboardPage.tsx'));
const PluginScreen = lazy(() => import('./PluginScreen.tsx'));

function OpenedPage({ id }: { id: string }): ReactNode {
  const api = useApi();
  const { screens } = useAppState().plugins;
  const isOpened = useRef(false);
  const load = useCallback(
    async (signal: AbortSignal) => {
      if (api !== signedInApi) return api.call<PageView>(schemaUrl(id), { signal });
      // An open page is reloaded only by a change of configuration, which must not keep an idle session alive.
      const view = await readSchema<PageView>(isOpened.current ? pollingApi : api, schemaUrl(id), signal);
      isOpened.current = true;
      return view;
    },
    [api, id],
  );
  const { data, error, reload } = useRequest(load, {
    getInitialData: () => findPrefetched<PageView>(api, schemaUrl(id)),
  });
  // A failed reload must not unmount the page, which may have an open form.
  const [page, setPage] = useState(data);
  if (data && data !== page) setPage(data);
  useTitle(page?.title);
  useWindowEvent(CONFIG_CHANGED, reload);
  if (error?.reply.code === 'switchedOff') return <Result status="warning" title={error.message} />;
  if (error?.status === 403) return <Result status="warning" title={t('对不起，您没有权限访问该菜单')} />;
  if (error?.status === 404) return <Result status="warning" title={t('没有这个页面，请从菜单中选择')} />;
  if (error && !page) return <ErrorAlert error={error} retry={reload} />;
  const waiting = <Spin className="waiting" delay={200} />;
  if (!page) return waiting;
  const CustomScreen = page.screen && (screens[page.screen] ?? PluginScreen);
  const Screen =
    page.kind === 'dashboard' ? DashboardPage : page.report ? ReportPage : CustomScreen || ListPage;
  return (
    <LazyBoundary fallback={waiting}>
      <Screen page={page} />
    </LazyBoundary>
  );
}

/** Pages are not in the bundle: the server resolves one for its caller when it is opened. */
export const SchemaPage = memo(function SchemaPage({ id }: { id: string }): ReactNode {
  return <OpenedPage key={useContext(SchemaReloadsContext)} id={id} />;
});
