import { legacyLogicalPropertiesTransformer, StyleProvider } from '@ant-design/cssinjs';
import { App as Notices, ConfigProvider, Spin } from 'antd';
import english from 'antd/es/locale/en_US';
import chinese from 'antd/es/locale/zh_CN';
import { Fragment, lazy, type ReactNode, useEffect, useMemo } from 'react';
import { BrowserRouter } from 'react-router-dom';
import { Deferred } from '../Deferred.tsx';
import { Failure } from '../Failure.tsx';
import { language } from '../language.ts';
import { Routes } from './Routes.tsx';
import { SignInCover } from './SignInCover.tsx';
import { styleCache } from './style-cache.ts';
import { useKnown } from './useKnown.ts';
import { type Assembly, WorldContext } from './world.ts';
import './app.css';
import 'dayjs/locale/zh-cn';

const Watched = lazy(() => import('../watch/Watched.tsx'));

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
  components: { Table: { cellPaddingBlockSM: 6 }, Menu: { itemHeight: 32, itemMarginBlock: 2 } },
};

/** Chromium 86 does not support logical properties such as `inset` and `padding-inline`. */
const TRANSFORMERS = [legacyLogicalPropertiesTransformer];

function Inhabited({ assembly }: { assembly: Assembly }): ReactNode {
  const { known, cover, enter, error, retry } = useKnown(assembly.identity);
  const world = useMemo(() => known && { ...assembly, ...known, enter }, [assembly, known, enter]);
  if (!world) return <Failure error={error} retry={retry} />;
  const Frame = world.site.isWatched ? Watched : Fragment;
  return (
    <WorldContext.Provider value={world}>
      <Deferred fallback={<Spin className="waiting" delay={200} />}>
        <Frame>
          <Routes />
        </Frame>
      </Deferred>
      {cover && <SignInCover {...cover} />}
    </WorldContext.Provider>
  );
}

export function App({ assembly }: { assembly: Assembly }): ReactNode {
  useEffect(() => {
    document.documentElement.lang = language === 'en' ? 'en' : 'zh-CN';
  }, []);
  return (
    <StyleProvider cache={styleCache} transformers={TRANSFORMERS}>
      <ConfigProvider
        locale={language === 'en' ? english : chinese}
        theme={THEME}
        button={{ autoInsertSpace: false }}
      >
        <Notices>
          <BrowserRouter>
            <Inhabited assembly={assembly} />
          </BrowserRouter>
        </Notices>
      </ConfigProvider>
    </StyleProvider>
  );
}
