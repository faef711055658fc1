/** Loads the site's settings and the session, and keeps both up to date. */
import { App } from 'antd';
import { noop } from 'lodash-es';
import { useCallback, useState } from 'react';
import { ENGINE_LANGUAGE, type Locale } from '../../schema/languages.ts';
import type { SiteView } from '../../schema/view/views.ts';
import {
  type Api,
  type ApiError,
  pausedCalls,
  pollingApi,
  publicApi,
  CONFIG_CHANGED,
  sessionApi,
  SIGNED_OUT,
  storedToken,
} from '../api.ts';
import { language, setLocale, t } from '../language.ts';
import { useRequest } from '../useRequest.ts';
import { useWindowEvent } from '../useWindowEvent.ts';
import { pageHasInput } from './page-input.ts';
import { useIdleTimeout } from './useIdleTimeout.ts';
import { loadPlugins } from './load-plugins.ts';
import type { AppConfig, AppState } from '../app-state.ts';
import type { Session, SignInAgainProps } from '../web-plugin.ts';

type Bootstrap = Pick<AppState, 'site' | 'session' | 'plugins'>;

async function loadSignedIn(config: AppConfig, api: Api): Promise<Bootstrap> {
  const [site, session] = await Promise.all([api.call<SiteView>('/api/site'), config.auth.restore(api)]);
  return { site, session, plugins: await loadPlugins(config, site) };
}

/**
 * These statuses mean that the call was cut off, or that the server or database is down or overloaded. The session may
 * still be valid.
 */
const OUTAGE_STATUSES = [0, 502, 503, 504, 507];

function endSession(error: ApiError): undefined {
  if (OUTAGE_STATUSES.includes(error.status)) throw error;
  storedToken.clear();
}

/** A session whose menu cannot be loaded is ended. */
async function loadBootstrap(config: AppConfig): Promise<Bootstrap> {
  const locale =
    language === ENGINE_LANGUAGE
      ? undefined
      : publicApi.call<Locale>(`/api/locales/${language}`).then(setLocale);
  const restored = storedToken.get() ? loadSignedIn(config, sessionApi).catch(endSession) : undefined;
  const [signedIn] = await Promise.all([restored, locale]);
  if (signedIn) return signedIn;
  const site = await publicApi.call<SiteView>('/api/site');
  return { site, plugins: await loadPlugins(config, site) };
}

const isSameUser = (one?: Session, other?: Session): boolean =>
  one?.login === other?.login && one?.operatorLogin === other?.operatorLogin;

/** When the session ends, a page with input stays under the sign-in overlay. Any other page redirects to the login. */
const mustKeepPage = (): boolean => pausedCalls.isOn() || pageHasInput();

export function useBootstrap(config: AppConfig): Pick<AppState, 'setToken'> & {
  bootstrap?: Bootstrap;
  overlay?: SignInAgainProps;
  error?: Error;
  retry: () => void;
} {
  const { message } = App.useApp();
  const initial = useRequest(useCallback(() => loadBootstrap(config), [config]));
  const [updated, setUpdated] = useState<Bootstrap>();
  const [reason, setReason] = useState<string>();
  const bootstrap = updated ?? initial.data;
  const session = bootstrap?.session;

  const showOverlay = useCallback((newReason: string): void => {
    pausedCalls.start();
    setReason((earlier) => earlier ?? newReason);
  }, []);
  const hideOverlay = useCallback((): void => {
    pausedCalls.end();
    setReason(undefined);
  }, []);
  const resume = useCallback(async (): Promise<void> => {
    const token = storedToken.get();
    const fresh = await loadSignedIn(config, sessionApi);
    if (token !== storedToken.get() || !isSameUser(fresh.session, session))
      throw new Error(t('请用原来的账号登录；要换账号，请先退出'));
    setUpdated(fresh);
    hideOverlay();
  }, [config, session, hideOverlay]);
  const setToken = useCallback(
    async (token?: string): Promise<void> => {
      if (token) storedToken.set(token);
      else storedToken.clear();
      setUpdated(await loadBootstrap(config));
      hideOverlay();
    },
    [config, hideOverlay],
  );
  const onSignedOut = useCallback(
    ({ detail }: CustomEvent<string>): void => {
      if (session && mustKeepPage()) {
        storedToken.clear();
        return showOverlay(detail);
      }
      void message.warning({ key: SIGNED_OUT, content: detail, duration: 10 });
      void setToken();
    },
    [showOverlay, setToken, message, session],
  );
  const refreshSession = useCallback((): void => {
    const token = storedToken.get();
    if (session)
      loadSignedIn(config, pollingApi).then(
        (fresh) => token === storedToken.get() && setUpdated(fresh),
        noop,
      );
  }, [config, session]);
  // All tabs share the token, so a tab that kept showing the previous user would act as the new one.
  const onTokenChanged = useCallback(
    ({ key, newValue }: StorageEvent): void => {
      if (key !== 'token') return;
      if (!session || !mustKeepPage()) return location.reload();
      showOverlay(t('登录已失效，请重新登录'));
      if (newValue) resume().catch(noop);
    },
    [showOverlay, resume, session],
  );

  useWindowEvent(SIGNED_OUT, onSignedOut);
  useWindowEvent(CONFIG_CHANGED, refreshSession);
  useWindowEvent('storage', onTokenChanged);
  useIdleTimeout(session !== undefined && reason === undefined);
  return {
    bootstrap,
    overlay: reason === undefined ? undefined : { reason, resume },
    setToken,
    error: initial.error,
    retry: initial.reload,
  };
}
