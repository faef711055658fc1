import { UserOutlined } from '@ant-design/icons';
import { Button, Dropdown } from 'antd';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router-dom';
import { storedToken } from '../api.ts';
import { useAppState } from '../app-state.ts';
import { t } from '../language.ts';

export function UserMenu(): ReactNode {
  const { session, auth: identity, loginPath, plugins } = useAppState();
  const navigate = useNavigate();

  const signOut = async (): Promise<void> => {
    // The token is dropped here even if the server cannot be told.
    await identity.signOut().catch(() => undefined);
    storedToken.clear();
    // A full page load leaves nothing of this user in memory, not even the page to return to.
    location.replace(loginPath);
  };
  const items = [
    {
      key: 'who',
      type: 'group' as const,
      label: [session?.unitName, session?.roleName].filter(Boolean).join(' · '),
    },
    ...plugins.routes
      .filter(({ isListedFor }) => session && isListedFor?.(session))
      .map(({ path, title }) => ({ key: path, label: t(title), onClick: () => void navigate(path) })),
    { key: 'out', label: t('退出登录'), onClick: () => void signOut() },
  ];
  return (
    <Dropdown menu={{ items }} trigger={['click']} placement="bottomRight" autoFocus>
      <Button type="text" icon={<UserOutlined aria-hidden />}>
        {session?.userName}
      </Button>
    </Dropdown>
  );
}
