import { App, Spin } from 'antd';
import { type ReactNode, useState } from 'react';
import { Navigate, useNavigate, useSearchParams } from 'react-router-dom';
import { type AppState, useAppState, useOnMount } from 'qiping/web';
import type { LoginReply } from '../protocol.ts';
import { landingOf } from './landing.ts';
import { useSignIn } from './useSignIn.tsx';

/** A blank page that signs in with what its address carries, then moves on. A failure leads to the login. */
export function Arrival({
  signIn,
  redirect,
  onReply,
}: {
  signIn: (params: Record<string, string>) => Promise<LoginReply>;
  redirect: string | null;
  onReply?: () => unknown;
}): ReactNode {
  const world = useAppState();
  const navigate = useNavigate();
  const { message } = App.useApp();
  const [address] = useSearchParams();
  const [arrived, setArrived] = useState<{ before: AppState['session']; landing: string | null }>();
  const leave = (): void => void world.setToken().then(() => navigate(world.loginPath, { replace: true }));
  const { follow, dialog } = useSignIn({
    onReply({ landing }) {
      setArrived({ before: world.session, landing });
      return onReply?.();
    },
    onCancel: leave,
  });

  useOnMount(() => {
    // The secret in the address is good once. It should not linger in the history, nor be sent again by a reload.
    history.replaceState(history.state, '', location.pathname);
    follow(signIn(Object.fromEntries(address))).catch((error: Error) => {
      void message.error(error.message, 6);
      leave();
    });
  });

  if (arrived && world.session !== arrived.before)
    return <Navigate replace to={landingOf(world, redirect, arrived.landing)} />;
  return dialog ?? <Spin className="waiting" delay={500} />;
}
