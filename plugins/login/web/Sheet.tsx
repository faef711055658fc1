import type { ReactNode } from 'react';
import { Link } from 'react-router-dom';
import { useWorld } from '../../../engine/web/app/world.ts';
import { t } from '../../../engine/web/language.ts';
import { TopBar } from '../../../engine/web/shell/TopBar.tsx';
import { UserBox } from '../../../engine/web/shell/UserBox.tsx';
import './account.css';

/** A screen of its own under the top bar. */
export function Sheet({ title, children }: { title: string; children: ReactNode }): ReactNode {
  const { homePath } = useWorld();
  return (
    <>
      <TopBar end={<UserBox />} />
      <main className="sheet">
        <header>
          <h1>{title}</h1>
          <Link to={homePath}>{t('进入首页')}</Link>
        </header>
        {children}
      </main>
    </>
  );
}

export function Setting({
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
