import { App } from 'antd';
import { type ReactNode, useState } from 'react';
import { ApiError, LazyBoundary, publicApi, storedToken, useAppState } from 'qiping/web';
import { AUTH, type SignInErrorReply, type LoginReply } from '../protocol.ts';
import { SecondFactorDialog } from './dialogs.ts';

export function denialOf(error: unknown): Partial<SignInErrorReply> {
  return error instanceof ApiError ? (error.reply as Partial<SignInErrorReply>) : {};
}

export interface SignIn {
  /** Follows a sign-in call to its session, through a second factor if one is asked for. Any other refusal is thrown. */
  follow: (call: Promise<LoginReply>) => Promise<void>;
  /** The second factor's dialog, while it is open. */
  dialog: ReactNode;
}

export function useSignIn({
  onReply,
  onSignedIn,
  onCancel,
}: {
  onReply?: (reply: LoginReply) => unknown;
  /** Takes up the stored token, in place of starting a session afresh. */
  onSignedIn?: () => Promise<void>;
  onCancel: () => void;
}): SignIn {
  const { setToken } = useAppState();
  const { notification } = App.useApp();
  const [asked, setAsked] = useState<Partial<SignInErrorReply>>();

  const finish = async (reply: LoginReply): Promise<void> => {
    storedToken.set(reply.accessToken);
    await onReply?.(reply);
    for (const warning of reply.warnings)
      notification.warning({ message: warning, duration: 0, placement: 'top' });
    await (onSignedIn ? onSignedIn() : setToken(reply.accessToken));
  };
  const answer = (secondFactor: string): Promise<void> =>
    publicApi
      .call<LoginReply>(`${AUTH}/login`, {
        method: 'POST',
        data: { challenge: asked?.challenge, secondFactor },
      })
      .then(finish);
  const cancel = (): void => {
    setAsked(undefined);
    onCancel();
  };

  return {
    follow: (call) =>
      call.then(finish, (error: Error) => {
        if (!denialOf(error).challenge) throw error;
        setAsked(denialOf(error));
      }),
    dialog: asked && (
      <LazyBoundary>
        <SecondFactorDialog enrolment={asked.enrolment} onSubmit={answer} onClose={cancel} />
      </LazyBoundary>
    ),
  };
}
