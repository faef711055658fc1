import { LogoutOutlined, UserOutlined } from '@ant-design/icons';
import { Button, Dropdown } from 'antd';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router-dom';
import { useWorld } from '../app/world.ts';
import { t } from '../language.ts';

export function UserBox(): ReactNode {
  const { session, identity, enter, loginPath } = useWorld();
  const navigate = useNavigate();
  const signOut = async (): Promise<void> => {
    // The token is dropped here even if the server cannot be told.
    await identity.signOut().catch(() => undefined);
    await enter();
    await navigate(loginPath, { replace: true });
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
