import type { ComponentType, ReactNode } from 'react';
import { useSearchParams } from 'react-router-dom';
import { publicApi } from 'qiping/web';
import { AUTH, type LoginReply } from '../../login/index.ts';
import { Arrival } from '../../login/web/index.ts';
import type { Entry } from '../protocol.ts';

export function entryScreen(entry: Entry): ComponentType {
  // With `sc` a link names its partner itself, and FreeLogin takes any.
  const signIn = (data: Record<string, string>): Promise<LoginReply> =>
    publicApi.call(`${AUTH}/${data.sc ? 'FreeLogin' : entry}`, { method: 'POST', data });
  return function EntryScreen(): ReactNode {
    const [address] = useSearchParams();
    return <Arrival signIn={signIn} redirect={address.get('redirect')} />;
  };
}
