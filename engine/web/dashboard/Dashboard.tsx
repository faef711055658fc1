import { Button, Spin } from 'antd';
import type { CSSProperties, ReactNode } from 'react';
import { useNavigate } from 'react-router-dom';
import { DASHBOARD } from '../../schema/protocol.ts';
import type { DashboardView } from '../../schema/view/dashboard-view.ts';
import { useTitle } from '../useTitle.ts';
import { ErrorAlert } from '../ErrorAlert.tsx';
import { GroupBar } from '../shell/GroupBar.tsx';
import { useWaitingCounts } from '../shell/WaitingMenu.tsx';
import { useGet } from '../useRequest.ts';
import { PagePanel } from './PagePanel.tsx';
import { WaitingPanel } from './WaitingPanel.tsx';
import './dashboard.css';

/** The layout is refreshed too, because a period that ends today changes at midnight. */
const LAYOUT_REFRESH_SECONDS = 300;

export default function Dashboard(): ReactNode {
  const navigate = useNavigate();
  const waiting = useWaitingCounts();
  const {
    data: dashboard,
    error,
    reload,
  } = useGet<DashboardView>(DASHBOARD, { pollSeconds: LAYOUT_REFRESH_SECONDS });
  useTitle(dashboard?.title);
  return (
    <>
      <GroupBar waiting={waiting} />
      <main className="dashboard">
        <ErrorAlert error={error} retry={reload} />
        {!dashboard && !error && <Spin className="waiting" delay={200} />}
        {dashboard && (
          <header>
            <h1>{dashboard.title}</h1>
            {dashboard.links.map(({ title, to }) => (
              <Button key={to} onClick={() => void navigate(to)}>
                {title}
              </Button>
            ))}
          </header>
        )}
        {dashboard?.panels.map(({ name, title, width, source }) => (
          <section key={name} aria-label={title} style={{ '--width': width } as CSSProperties}>
            {source ? (
              <PagePanel title={title} source={source} refresh={dashboard.refresh} />
            ) : (
              <WaitingPanel title={title} waiting={waiting} />
            )}
          </section>
        ))}
      </main>
    </>
  );
}
