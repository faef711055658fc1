import { App } from 'antd';
import { type ReactNode, useState } from 'react';
import { ApiError, LazyBoundary, publicApi, storedToken, useAppState } from 'qiping/web';
import { AUTH, type SignInErrorReply, type LoginReply } from '../protocol.ts';
import { SecondFactorDialog } from './dialogs.ts';

export function signInErrorOf(error: unknown): Partial<SignInErrorReply> {
  return error instanceof ApiError ? (error.reply as Partial<SignInErrorReply>) : {};
}

export interface SignIn {
  /** Awaits a sign-in request and starts the session, asking for a second factor if needed. Throws any other error. */
  completeSignIn: (call: Promise<LoginReply>) => Promise<void>;
  /** The second factor's dialog, while it is open. */
  dialog: ReactNode;
}

export function useSignIn({
  onReply,
  onSignedIn,
  onCancel,
}: {
  onReply?: (reply: LoginReply) => unknown;
  /** Continues with the stored token instead of starting a new session. */
  onSignedIn?: () => Promise<void>;
  onCancel: () => void;
}): SignIn {
  const { setToken } = useAppState();
  const { notification } = App.useApp();
  const [prompt, setPrompt] = useState<Partial<SignInErrorReply>>();

  const finish = async (reply: LoginReply): Promise<void> => {
    storedToken.set(reply.accessToken);
    await onReply?.(reply);
    for (const warning of reply.warnings)
      notification.warning({ message: warning, duration: 0, placement: 'top' });
    await (onSignedIn ? onSignedIn() : setToken(reply.accessToken));
  };
  const submitSecondFactor = (secondFactor: string): Promise<void> =>
    publicApi
      .call<LoginReply>(`${AUTH}/login`, {
        method: 'POST',
        data: { challenge: prompt?.challenge, secondFactor },
      })
      .then(finish);
  const cancel = (): void => {
    setPrompt(undefined);
    onCancel();
  };

  return {
    completeSignIn: (call) =>
      call.then(finish, (error: Error) => {
        if (!signInErrorOf(error).challenge) throw error;
        setPrompt(signInErrorOf(error));
      }),
    dialog: prompt && (
      <LazyBoundary>
        <SecondFactorDialog enrolment={prompt.enrolment} onSubmit={submitSecondFactor} onClose={cancel} />
      </LazyBoundary>
    ),
  };
}
