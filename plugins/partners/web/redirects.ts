import { noop } from 'lodash-es';
import { signedInApi, withParams } from 'qiping/web';
import { AUTH } from '../../login/index.ts';
import type { Redirect, SignReply } from '../protocol.ts';

export const REDIRECTS_URL = `${AUTH}/GetRedirectList`;

async function fetchSignedUrl({ id }: Redirect): Promise<string> {
  return (await signedInApi.call<SignReply>(withParams(`${AUTH}/GetSign`, { id }))).url;
}

/** Opens the partner in a new tab. The tab is opened before the request, or a pop-up blocker would stop it. */
export async function openPartner(redirect: Redirect): Promise<void> {
  const tab = window.open();
  if (tab) tab.opener = null;
  try {
    (tab ?? window).location.assign(await fetchSignedUrl(redirect));
  } catch (error) {
    tab?.close();
    throw error;
  }
}

/** Redirects a user who has just signed in to the partner that takes over such users. On failure they stay here. */
export async function redirectAfterSignIn(): Promise<void> {
  const redirects = await signedInApi.call<Redirect[]>(REDIRECTS_URL).catch(() => []);
  const partner = redirects.find(({ takesOver }) => takesOver);
  if (partner) await fetchSignedUrl(partner).then((url) => location.assign(url), noop);
}
