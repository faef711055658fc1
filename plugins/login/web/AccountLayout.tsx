import type { ReactNode } from 'react';
import { Link } from 'react-router-dom';
import { t, TopBar, useAppState, UserMenu } from 'qiping/web';
import './account.css';

/** The layout of a user's own screens: the top bar and a titled card, with no side menu. */
export function AccountLayout({ title, children }: { title: string; children: ReactNode }): ReactNode {
  const { homePath } = useAppState();
  return (
    <>
      <TopBar end={<UserMenu />} />
      <main className="account-layout">
        <header>
          <h1>{title}</h1>
          <Link to={homePath}>{t('进入首页')}</Link>
        </header>
        {children}
      </main>
    </>
  );
}

export function SettingRow({
  title,
  state,
  children,
}: {
  title: string;
  state: string;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="setting">
      <div>
        <h2>{title}</h2>
        <span className="muted">{state}</span>
      </div>
      {children}
    </section>
  );
}
