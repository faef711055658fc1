import { Button } from 'antd';
import type { ReactNode } from 'react';
import { ApiContext, publicApi } from '../api.ts';
import { useAppState } from '../app-state.ts';
import { t } from '../language.ts';
import { SchemaPage } from './SchemaPage.tsx';
import { TopBar } from './TopBar.tsx';
import './shell.css';

export default function PublicPage({ id }: { id: string }): ReactNode {
  const { session, loginPath, homePath } = useAppState();
  return (
    <ApiContext.Provider value={publicApi}>
      <TopBar
        end={
          <Button type="text" href={session ? homePath : loginPath}>
            {session ? t('首页') : t('登录')}
          </Button>
        }
      />
      <div className="shell">
        <main>
          <SchemaPage key={id} id={id} />
        </main>
      </div>
    </ApiContext.Provider>
  );
}
