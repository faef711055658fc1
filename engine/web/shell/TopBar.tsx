import { GlobalOutlined } from '@ant-design/icons';
import { Button, Tag } from 'antd';
import type { ReactNode } from 'react';
import { Link } from 'react-router-dom';
import { useAppState } from '../app-state.ts';
import { otherLanguages, switchLanguage, t } from '../language.ts';
import type { Session } from '../web-plugin.ts';

function ImpersonationBanner({ operatorName = '', userName }: Session): ReactNode {
  const { auth: identity, loginPath } = useAppState();
  return (
    <div className="operator-banner" role="status">
      {t('{operatorName}正在以“{userName}”的身份操作，日志会同时记录两人', { operatorName, userName })}
      <Button
        size="small"
        onClick={() => void identity.endImpersonation?.().then(() => location.assign(loginPath))}
      >
        {t('返回管理员身份')}
      </Button>
    </div>
  );
}

/** The bar on every screen, with the site's title, the demo tag and the language switch. */
export function TopBar({ children, end }: { children?: ReactNode; end?: ReactNode }): ReactNode {
  const { site, session, homePath } = useAppState();
  return (
    <>
      {session?.operatorName && <ImpersonationBanner {...session} />}
      <header className={session?.operatorName ? 'top-bar impersonating' : 'top-bar'}>
        <Link className="site-title" to={session ? homePath : {}}>
          {site.title}
        </Link>
        {site.demo && <Tag color="gold">{t('演示数据')}</Tag>}
        <div className="middle">{children}</div>
        {otherLanguages.map(({ tag, name }, index) => (
          <Button
            key={tag}
            type="text"
            lang={tag}
            icon={index === 0 && <GlobalOutlined aria-hidden />}
            onClick={() => switchLanguage(tag)}
          >
            {name}
          </Button>
        ))}
        {end}
      </header>
    </>
  );
}
