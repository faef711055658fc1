import { Menu } from 'antd';
import { memo, type ReactNode } from 'react';
import type { MenuNode, WaitingCount } from '../../schema/view/views.ts';
import { listMenuPages, useAppState } from '../app-state.ts';
import { InboxButton } from '../inbox/InboxButton.tsx';
import { PageLink } from './PageLink.tsx';
import { TopBar } from './TopBar.tsx';
import { UserMenu } from './UserMenu.tsx';
import { WaitingMenu } from './WaitingMenu.tsx';

function toMenuItem(group: MenuNode): { key: string; label: ReactNode } {
  const { name, title } = group;
  return {
    key: name,
    label: (
      <PageLink page={listMenuPages([group])[0]?.name ?? name} title={title}>
        {title}
      </PageLink>
    ),
  };
}

/** The top bar of a signed-in user, with the groups of their menu. */
export const GroupBar = memo(function GroupBar({
  group = '',
  waiting,
}: {
  group?: string;
  waiting: WaitingCount[];
}): ReactNode {
  const { site, session } = useAppState();
  const groups = session?.menu ?? [];
  return (
    <TopBar
      end={
        <>
          <WaitingMenu waiting={waiting} />
          {site.hasNotices && <InboxButton />}
          <UserMenu />
        </>
      }
    >
      <Menu mode="horizontal" theme="dark" selectedKeys={[group]} items={groups.map(toMenuItem)} />
    </TopBar>
  );
});
