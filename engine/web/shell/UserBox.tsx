import { LogoutOutlined, UserOutlined } from '@ant-design/icons';
import { Button, Dropdown } from 'antd';
import type { ReactNode } from 'react';
import { storedToken } from '../api.ts';
import { useWorld } from '../app/world.ts';
import { t } from '../language.ts';

export function UserBox(): ReactNode {
  const { session, identity, loginPath } = useWorld();

  const signOut = async (): Promise<void> => {
    // The token is dropped here even if the server cannot be told.
    await identity.signOut().catch(() => undefined);
    storedToken.clear();
    // A fresh load leaves the next user nothing of this one's, not even the page to return to.
    location.replace(loginPath);
  };
  const items = [
    {
      key: 'who',
      type: 'group' as const,
      label: [session?.unitName, session?.roleName].filter(Boolean).join(' · '),
    },
    { key: 'out', icon: <LogoutOutlined aria-hidden />, label: t('退出登录'), onClick: () => void signOut() },
  ];
  return (
    <Dropdown menu={{ items }} trigger={['click']} placement="bottomRight" autoFocus>
      <Button type="text" icon={<UserOutlined aria-hidden />}>
        {session?.userName}
      </Button>
    </Dropdown>
  );
}
