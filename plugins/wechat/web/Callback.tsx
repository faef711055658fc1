import { App, Spin } from 'antd';
import type { ReactNode } from 'react';
import { useNavigate, useSearchParams } from 'react-router-dom';
import { publicApi, signedInApi, t, useAppState, useOnMount, withParams } from 'qiping/web';
import { AUTH, type LoginReply } from '../../login/index.ts';
import { SignInCallback } from '../../login/web/index.ts';
import type { Purpose } from '../protocol.ts';
import { REDIRECT_KEY } from './oauth.ts';

async function signIn({ code, state }: Record<string, string>): Promise<LoginReply> {
  const data = await publicApi.call<{ unionId: string }>(
    withParams(`${AUTH}/GetWeChatUserinfo`, { code, state }),
  );
  return publicApi.call(`${AUTH}/login`, { method: 'POST', data });
}

function Binding(): ReactNode {
  const { message } = App.useApp();
  const [searchParams] = useSearchParams();
  const navigate = useNavigate();
  useOnMount(() => {
    void signedInApi
      .call(`${AUTH}/WeChatBinding`, { method: 'POST', data: Object.fromEntries(searchParams) })
      .then(
        () => void message.success(t('已绑定')),
        (error: Error) => void message.error(error.message, 6),
      )
      .then(() => navigate('/Account', { replace: true }));
  });
  return <Spin className="waiting" />;
}

export default function Callback(): ReactNode {
  const { afterSignIn } = useAppState().plugins;
  const [searchParams] = useSearchParams();
  if (searchParams.get('state')?.startsWith('bind' satisfies Purpose)) return <Binding />;
  return (
    <SignInCallback signIn={signIn} redirect={sessionStorage.getItem(REDIRECT_KEY)} onReply={afterSignIn} />
  );
}
