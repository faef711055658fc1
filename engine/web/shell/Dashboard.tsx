import type { ReactNode } from 'react';
import { DASHBOARD } from '../../schema/protocol.ts';
import { useTitle } from '../useTitle.ts';
import { GroupBar } from './GroupBar.tsx';
import { useWaitingCounts } from './WaitingMenu.tsx';
import { DashboardGrid, useDashboard } from '../dashboard/DashboardGrid.tsx';
import { WaitingPanel } from './WaitingPanel.tsx';

/** The user's home dashboard, which fills the window. */
export default function Dashboard(): ReactNode {
  const waiting = useWaitingCounts();
  const request = useDashboard(DASHBOARD);
  useTitle(request.data?.title);
  return (
    <>
      <GroupBar waiting={waiting} />
      <main className="dashboard">
        <DashboardGrid
          request={request}
          renderWaiting={(title) => <WaitingPanel title={title} waiting={waiting} />}
        />
      </main>
    </>
  );
}
