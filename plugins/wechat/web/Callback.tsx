import { App, Spin } from 'antd';
import type { ReactNode } from 'react';
import { useNavigate, useSearchParams } from 'react-router-dom';
import { publicApi, signedInApi, t, useAppState, useOnMount, withParams } from 'qiping/web';
import { AUTH, type LoginReply } from '../../login/index.ts';
import { Arrival } from '../../login/web/index.ts';
import type { Purpose } from '../protocol.ts';
import { WANTED } from './flow.ts';

async function signIn({ code, state }: Record<string, string>): Promise<LoginReply> {
  const data = await publicApi.call<{ unionId: string }>(
    withParams(`${AUTH}/GetWeChatUserinfo`, { code, state }),
  );
  return publicApi.call(`${AUTH}/login`, { method: 'POST', data });
}

function Binding(): ReactNode {
  const { message } = App.useApp();
  const [address] = useSearchParams();
  const navigate = useNavigate();
  useOnMount(() => {
    void signedInApi
      .call(`${AUTH}/WeChatBinding`, { method: 'POST', data: Object.fromEntries(address) })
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
  const [address] = useSearchParams();
  if (address.get('state')?.startsWith('bind' satisfies Purpose)) return <Binding />;
  return <Arrival signIn={signIn} redirect={sessionStorage.getItem(WANTED)} onReply={afterSignIn} />;
}
