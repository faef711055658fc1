import { Menu } from 'antd';
import { memo, type ReactNode } from 'react';
import type { MenuNode, WaitingCount } from '../../schema/view/views.ts';
import { pagesUnder, useWorld } from '../app/world.ts';
import { PageLink } from './PageLink.tsx';
import { TopBar } from './TopBar.tsx';
import { UserBox } from './UserBox.tsx';
import { WaitingBox } from './Waiting.tsx';

function entryOf(group: MenuNode): { key: string; label: ReactNode } {
  const { name, title } = group;
  return {
    key: name,
    label: (
      <PageLink page={pagesUnder([group])[0]?.name ?? name} title={title}>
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
  const groups = useWorld().session?.menu ?? [];
  return (
    <TopBar
      end={
        <>
          <WaitingBox waiting={waiting} />
          <UserBox />
        </>
      }
    >
      <Menu mode="horizontal" theme="dark" selectedKeys={[group]} items={groups.map(entryOf)} />
    </TopBar>
  );
});
