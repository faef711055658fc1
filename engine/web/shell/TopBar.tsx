import { GlobalOutlined } from '@ant-design/icons';
import { Button, Tag } from 'antd';
import type { ReactNode } from 'react';
import { Link } from 'react-router-dom';
import { useWorld } from '../app/world.ts';
import { language, switchLanguage, t } from '../language.ts';

/** On every screen: the site's name, the demo's mark and the other language. */
export function TopBar({ children, end }: { children?: ReactNode; end?: ReactNode }): ReactNode {
  const { site, session, homePath } = useWorld();
  return (
    <header className="top-bar">
      <Link className="site-title" to={session ? homePath : {}}>
        {site.title}
      </Link>
      {site.demo && <Tag color="gold">{t('演示数据')}</Tag>}
      <div className="middle">{children}</div>
      <Button type="text" icon={<GlobalOutlined aria-hidden />} onClick={switchLanguage}>
        {language === 'en' ? t('中文') : 'English'}
      </Button>
      {end}
    </header>
  );
}
