import { noop } from 'lodash-es';
import { signedInApi, withParams } from 'qiping/web';
import { AUTH } from '../../login/index.ts';
import type { Redirect, SignReply } from '../protocol.ts';

export const REDIRECTS = `${AUTH}/GetRedirectList`;

async function signedAddress({ id }: Redirect): Promise<string> {
  return (await signedInApi.call<SignReply>(withParams(`${AUTH}/GetSign`, { id }))).url;
}

/** Opens the partner in a new tab. The tab is opened first, since after the call a browser would block it. */
export async function visit(redirect: Redirect): Promise<void> {
  const tab = window.open();
  if (tab) tab.opener = null;
  try {
    (tab ?? window).location.assign(await signedAddress(redirect));
  } catch (error) {
    tab?.close();
    throw error;
  }
}

/** Sends a user who has just signed in to the partner that takes such users over. If that fails, they stay. */
export async function handOver(): Promise<void> {
  const redirects = await signedInApi.call<Redirect[]>(REDIRECTS).catch(() => []);
  const taker = redirects.find(({ takesOver }) => takesOver);
  if (taker) await signedAddress(taker).then((address) => location.assign(address), noop);
}
