import { AppstoreOutlined, BuildOutlined, CarOutlined, FireOutlined, HomeOutlined } from '@ant-design/icons';
import { memo, type ReactNode } from 'react';
import { Link, useSearchParams } from 'react-router-dom';
import { t, useAppState } from 'qiping/web';
import type { Cockpit } from './useCockpit.ts';

const TABS = [
  { category: undefined, title: '全部', icon: <AppstoreOutlined aria-hidden /> },
  { category: '1', title: '液化气瓶', icon: <FireOutlined aria-hidden /> },
  { category: '2', title: '工业气瓶', icon: <BuildOutlined aria-hidden /> },
  { category: '3', title: '车用气瓶', icon: <CarOutlined aria-hidden /> },
];

export const tabOf = (requested: unknown): (typeof TABS)[number] | undefined =>
  TABS.find(({ category }) => category === requested);

/** The tab is kept in the URL, so that a wall display can be set to one, and Back from a report returns to it. */
export const Menu = memo(function Menu({
  open,
  select,
}: { open: unknown } & Pick<Cockpit, 'select'>): ReactNode {
  const { homePath } = useAppState();
  const [, setSearchParams] = useSearchParams();
  const openTab = (CylinderCategory: string | undefined): void => {
    select({ CylinderCategory });
    setSearchParams(CylinderCategory ? { CylinderCategory } : {}, { replace: true });
  };
  return (
    <nav>
      <Link to={homePath}>
        <HomeOutlined aria-hidden />
        {t('首页')}
      </Link>
      {TABS.map(({ category, title, icon }) => (
        <button key={title} type="button" aria-pressed={category === open} onClick={() => openTab(category)}>
          {icon}
          {t(title)}
        </button>
      ))}
    </nav>
  );
});
