import { legacyLogicalPropertiesTransformer, StyleProvider } from '@ant-design/cssinjs';
import { App as AntApp, ConfigProvider, Spin } from 'antd';
import english from 'antd/es/locale/en_US';
import chinese from 'antd/es/locale/zh_CN';
import { noop } from 'lodash-es';
import { Fragment, lazy, type ReactNode, useEffect, useMemo, useState } from 'react';
import { BrowserRouter } from 'react-router-dom';
import { ENGINE_LANGUAGE, FALLBACK_LANGUAGE, htmlLanguage } from '../../schema/languages.ts';
import { LazyBoundary } from '../LazyBoundary.tsx';
import { ErrorAlert } from '../ErrorAlert.tsx';
import { language } from '../language.ts';
import { Routes } from './Routes.tsx';
import { SignInOverlay } from './SignInOverlay.tsx';
import { useBootstrap } from './useBootstrap.ts';
import { type AppConfig, AppContext } from '../app-state.ts';
import './app.css';
import 'dayjs/locale/zh-cn';

const SchemaWatcher = lazy(() => import('../watch/SchemaWatcher.tsx'));

/** Animations are off, because a quick click on a dialog that is still growing would land on its mask. */
const THEME = {
  // Hashed class names are selected with :where(), which Chromium has only from 88.
  hashed: false,
  token: {
    colorPrimary: '#1458b8',
    colorLink: '#1458b8',
    colorTextDisabled: '#7b8491',
    borderRadius: 4,
    motion: false,
  },
  components: { Menu: { itemHeight: 32, itemMarginBlock: 2 } },
};

/** Chromium 86 does not support logical properties such as `inset` and `padding-inline`. */
const TRANSFORMERS = [legacyLogicalPropertiesTransformer];

function BootstrappedApp({ config }: { config: AppConfig }): ReactNode {
  const { bootstrap, overlay, setToken, error, retry } = useBootstrap(config);
  const app = useMemo(
    () => bootstrap && { ...config, ...bootstrap, setToken },
    [config, bootstrap, setToken],
  );
  if (!app) return <ErrorAlert error={error} retry={retry} />;
  const Frame = app.site.isWatched ? SchemaWatcher : Fragment;
  return (
    <AppContext.Provider value={app}>
      <LazyBoundary fallback={<Spin className="waiting" delay={200} />}>
        <Frame>
          <Routes />
        </Frame>
      </LazyBoundary>
      {overlay && <SignInOverlay {...overlay} />}
    </AppContext.Provider>
  );
}

export function App({ config }: { config: AppConfig }): ReactNode {
  const [locale, setLocale] = useState(language === ENGINE_LANGUAGE ? chinese : english);
  useEffect(() => {
    if (language !== ENGINE_LANGUAGE && language !== FALLBACK_LANGUAGE)
      import('./library-locales.ts')
        .then(({ loadLibraryLocales }) => loadLibraryLocales(language))
        .then(setLocale, noop);
    document.documentElement.lang = htmlLanguage(language);
  }, []);
  return (
    <StyleProvider transformers={TRANSFORMERS}>
      <ConfigProvider locale={locale} theme={THEME} button={{ autoInsertSpace: false }}>
        <AntApp>
          <BrowserRouter>
            <BootstrappedApp config={config} />
          </BrowserRouter>
        </AntApp>
      </ConfigProvider>
    </StyleProvider>
  );
}
