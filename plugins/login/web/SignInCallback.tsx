import { App, Spin } from 'antd';
import { type ReactNode, useState } from 'react';
import { Navigate, useNavigate, useSearchParams } from 'react-router-dom';
import { type AppState, useAppState, useOnMount } from 'qiping/web';
import type { LoginReply } from '../protocol.ts';
import { landingPath } from './landing-path.ts';
import { useSignIn } from './useSignIn.tsx';

/** Signs in with the query string's parameters and redirects. If that fails, it opens the login page. */
export function SignInCallback({
  signIn,
  redirect,
  onReply,
}: {
  signIn: (params: Record<string, string>) => Promise<LoginReply>;
  redirect: string | null;
  onReply?: () => unknown;
}): ReactNode {
  const appState = useAppState();
  const navigate = useNavigate();
  const { message } = App.useApp();
  const [searchParams] = useSearchParams();
  const [signedIn, setSignedIn] = useState<{
    previousSession: AppState['session'];
    landing: string | null;
  }>();
  const backToLogin = (): void =>
    void appState.setToken().then(() => navigate(appState.loginPath, { replace: true }));
  const { completeSignIn, dialog } = useSignIn({
    onReply({ landing }) {
      setSignedIn({ previousSession: appState.session, landing });
      return onReply?.();
    },
    onCancel: backToLogin,
  });

  useOnMount(() => {
    // The secret in the URL works only once. Remove it, so that it is not kept in the history or resent by a reload.
    history.replaceState(history.state, '', location.pathname);
    completeSignIn(signIn(Object.fromEntries(searchParams))).catch((error: Error) => {
      void message.error(error.message, 6);
      backToLogin();
    });
  });

  if (signedIn && appState.session !== signedIn.previousSession)
    return <Navigate replace to={landingPath(appState, redirect, signedIn.landing)} />;
  return dialog ?? <Spin className="waiting" delay={500} />;
}
