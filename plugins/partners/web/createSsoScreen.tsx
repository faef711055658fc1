import type { ComponentType, ReactNode } from 'react';
import { useSearchParams } from 'react-router-dom';
import { publicApi } from 'qiping/web';
import { AUTH, type LoginReply } from '../../login/index.ts';
import { SignInCallback } from '../../login/web/index.ts';
import type { SsoEndpoint } from '../protocol.ts';

export function createSsoScreen(endpoint: SsoEndpoint): ComponentType {
  // A link with `sc` names its partner, and FreeLogin accepts any partner.
  const signIn = (data: Record<string, string>): Promise<LoginReply> =>
    publicApi.call(`${AUTH}/${data.sc ? 'FreeLogin' : endpoint}`, { method: 'POST', data });
  return function SsoScreen(): ReactNode {
    const [searchParams] = useSearchParams();
    return <SignInCallback signIn={signIn} redirect={searchParams.get('redirect')} />;
  };
}
