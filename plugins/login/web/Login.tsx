import type { ReactNode } from 'react';
import { Link, Navigate, useSearchParams } from 'react-router-dom';
import { Slot, t, TopBar, useAppState } from 'qiping/web';
import { landingPath } from './landing-path.ts';
import { LoginForm } from './LoginForm.tsx';
import './login.css';

export default function Login(): ReactNode {
  const appState = useAppState();
  const [searchParams] = useSearchParams();
  if (appState.session) return <Navigate replace to={landingPath(appState, searchParams.get('redirect'))} />;
  const { title, publicPages, enterpriseUrl, footerLinks = {}, recordNumbers = [] } = appState.site;
  return (
    <div className="login">
      <TopBar />
      <main>
        <h1>{title}</h1>
        <section>
          <h2>{t('用户登录')}</h2>
          <LoginForm />
          <Slot name="login" />
          <nav>
            {publicPages.map((page) => (
              <Link key={page.id} to={page.route}>
                {page.title}
              </Link>
            ))}
            {enterpriseUrl && <a href={enterpriseUrl}>{t('企业登录')}</a>}
          </nav>
        </section>
      </main>
      <footer>
        {Object.entries(footerLinks).map(([label, href]) => (
          <a key={label} href={href} target="_blank" rel="noreferrer">
            {label}
          </a>
        ))}
        {recordNumbers.map((number) => (
          <span key={number}>{number}</span>
        ))}
      </footer>
    </div>
  );
}
