import type { ReactNode } from 'react';
import type { PageView } from '../../schema/view/views.ts';
import { useWaitingCounts } from './WaitingMenu.tsx';
import { DashboardGrid, useDashboard } from '../dashboard/DashboardGrid.tsx';
import { WaitingPanel } from './WaitingPanel.tsx';

/** Only a dashboard that shows the waiting work counts it. */
function CountingWaitingPanel({ title }: { title: string }): ReactNode {
  return <WaitingPanel title={title} waiting={useWaitingCounts()} />;
}

/** A dashboard as a page of the menu. */
export default function DashboardPage({ page }: { page: PageView }): ReactNode {
  return (
    <div className="dashboard in-shell">
      <DashboardGrid
        request={useDashboard(page.url)}
        description={page.description}
        renderWaiting={(title) => <CountingWaitingPanel title={title} />}
      />
    </div>
  );
}
