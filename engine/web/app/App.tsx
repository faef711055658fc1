import { App as Notices, ConfigProvider, Spin } from 'antd';
import english from 'antd/es/locale/en_US';
import chinese from 'antd/es/locale/zh_CN';
import 'dayjs/locale/zh-cn';
import { type ReactNode, useCallback, useEffect, useMemo, useState } from 'react';
import { BrowserRouter } from 'react-router-dom';
import type { SiteView } from '../../schema/view/views.ts';
import { publicApi, SIGNED_OUT, signedInApi, storedToken } from '../api.ts';
import { Deferred } from '../Deferred.tsx';
import { Failure } from '../Failure.tsx';
import { language, setLocale } from '../language.ts';
import { useAnswer } from '../useAnswer.ts';
import { Routes } from './Routes.tsx';
import { type Assembly, type Identity, type World, WorldContext } from './world.ts';
import './app.css';

/** Nothing is animated: a quick click on a dialog that is still growing would land on its mask. */
const THEME = {
  token: {
    colorPrimary: '#1458b8',
    colorLink: '#1458b8',
    colorTextDisabled: '#7b8491',
    borderRadius: 4,
    motion: false,
  },
  components: { Table: { cellPaddingBlockSM: 6 } },
};

type Known = Pick<World, 'site' | 'session'>;

/** A session whose menu cannot be loaded is ended. */
async function discover(identity: Identity): Promise<Known> {
  const locale =
    language === 'en' ? publicApi.call<Record<string, string>>('/api/locales/en').then(setLocale) : undefined;
  if (storedToken.get()) {
    try {
      const [site, session] = await Promise.all([
        signedInApi.call<SiteView>('/api/site'),
        identity.restore(),
        locale,
      ]);
      return { site, session };
    } catch {
      storedToken.clear();
    }
  }
  const [site] = await Promise.all([publicApi.call<SiteView>('/api/site'), locale]);
  return { site };
}

function Inhabited({ assembly }: { assembly: Assembly }): ReactNode {
  const { identity } = assembly;
  const { message } = Notices.useApp();
  const first = useAnswer(useCallback(() => discover(identity), [identity]));
  const [later, setLater] = useState<Known>();
  const known = later ?? first.data;

  const enter = useCallback(
    async (token?: string): Promise<void> => {
      if (token) storedToken.set(token);
      else storedToken.clear();
      setLater(await discover(identity));
    },
    [identity],
  );
  useEffect(() => {
    const leave = (event: Event): void => {
      void message.warning({ key: SIGNED_OUT, content: (event as CustomEvent<string>).detail });
      void enter();
    };
    window.addEventListener(SIGNED_OUT, leave);
    return () => window.removeEventListener(SIGNED_OUT, leave);
  }, [enter, message]);

  const world = useMemo(() => known && { ...assembly, ...known, enter }, [assembly, known, enter]);
  if (!world) return <Failure error={first.error} retry={first.reload} />;
  return (
    <WorldContext.Provider value={world}>
      <Deferred fallback={<Spin className="waiting" delay={200} />}>
        <Routes />
      </Deferred>
    </WorldContext.Provider>
  );
}

export function App({ assembly }: { assembly: Assembly }): ReactNode {
  useEffect(() => {
    document.documentElement.lang = language === 'en' ? 'en' : 'zh-CN';
  }, []);
  return (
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
  );
}
