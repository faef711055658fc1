import {
  AppstoreOutlined,
  BarChartOutlined,
  CarOutlined,
  DashboardOutlined,
  ExperimentOutlined,
  FireOutlined,
  FormOutlined,
  SafetyCertificateOutlined,
  SettingOutlined,
  TruckOutlined,
} from '@ant-design/icons';
import { App } from 'antd';
import { type ReactNode, useEffect, useState } from 'react';
import { Link, useNavigate } from 'react-router-dom';
import {
  canOpen,
  preloadShell,
  Slot,
  t,
  TopBar,
  useAppState,
  UserMenu,
  useWaitingCounts,
  WaitingMenu,
} from 'qiping/web';
import { SetTileLinks, type TileLinks } from './tile-links.ts';
import './main.css';

const ICONS: Record<string, ReactNode> = {
  fire: <FireOutlined aria-hidden />,
  factory: <ExperimentOutlined aria-hidden />,
  car: <CarOutlined aria-hidden />,
  truck: <TruckOutlined aria-hidden />,
  chart: <BarChartOutlined aria-hidden />,
  shield: <SafetyCertificateOutlined aria-hidden />,
  form: <FormOutlined aria-hidden />,
  settings: <SettingOutlined aria-hidden />,
  plain: <AppstoreOutlined aria-hidden />,
};

export default function Main(): ReactNode {
  const appState = useAppState();
  const { site, session } = appState;
  const { message } = App.useApp();
  const navigate = useNavigate();
  const waiting = useWaitingCounts();
  useEffect(preloadShell, []);
  const [tileLinks, setTileLinks] = useState<TileLinks>({});
  const { hidden, showLevel } = site.dashboard ?? {};
  const showsDashboard = !hidden || (showLevel !== undefined && session?.level === showLevel);
  const groups = session?.menu ?? [];
  const tiles =
    site.tiles.length > 0
      ? site.tiles
      : groups.map(({ name, title }) => ({
          group: name,
          title,
          icon: name === 'Setting' ? 'settings' : 'plain',
        }));
  const groupsWithoutTile = groups.filter(({ name }) => !tiles.some(({ group }) => group === name));
  return (
    <div className="portal">
      <TopBar
        end={
          <>
            <WaitingMenu waiting={waiting} />
            <UserMenu />
          </>
        }
      />
      <main>
        <h1>{site.title}</h1>
        <p className="muted">{[session?.unitName, session?.roleName].filter(Boolean).join(' · ')}</p>
        <div className="tiles">
          {tiles.map(({ group, title, icon }) => {
            const tileLink = tileLinks[group];
            const isEnabled = tileLink !== undefined || canOpen(appState, `/${group}`);
            const open = (): void => {
              if (tileLink) tileLink();
              else
                void (isEnabled ? navigate(`/${group}`) : message.warning(t('对不起，您没有权限访问该菜单')));
            };
            return (
              <button key={group} type="button" className={isEnabled ? undefined : 'disabled'} onClick={open}>
                {ICONS[icon]}
                {title}
              </button>
            );
          })}
        </div>
        <nav>
          {showsDashboard && (
            <Link to="/Dashboard">
              <DashboardOutlined aria-hidden /> {t('驾驶舱')}
            </Link>
          )}
          {groupsWithoutTile.map(({ name, title }) => (
            <Link key={name} to={`/${name}`}>
              {title}
            </Link>
          ))}
        </nav>
        <SetTileLinks.Provider value={setTileLinks}>
          <Slot name="main" />
        </SetTileLinks.Provider>
      </main>
    </div>
  );
}
