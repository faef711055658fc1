/** Finds out the site and the session, and keeps both up to date. */
import { App } from 'antd';
import { noop } from 'lodash-es';
import { useCallback, useEffect, useState } from 'react';
import type { SiteView } from '../../schema/view/views.ts';
import {
  type Api,
  type ApiError,
  pollingApi,
  publicApi,
  RECONFIGURED,
  SIGNED_OUT,
  signedInApi,
  storedToken,
} from '../api.ts';
import { language, setLocale } from '../language.ts';
import { useAnswer } from '../useAnswer.ts';
import { useWindowEvent } from '../useWindowEvent.ts';
import type { Identity, World } from './world.ts';

type Known = Pick<World, 'site' | 'session'>;

/** An untouched window learns this soon of an idle time-out, or of a page that was switched off. */
const POLL_MS = 60_000;

async function signedIn(identity: Identity, api: Api): Promise<Known> {
  const [site, session] = await Promise.all([api.call<SiteView>('/api/site'), identity.restore(api)]);
  return { site, session };
}

/** A reload has cut the call off, or the server or its database is away, slow or full. That says nothing of the session. */
const OUTAGES = [0, 502, 503, 504, 507];

function endSession(error: ApiError): undefined {
  if (OUTAGES.includes(error.status)) throw error;
  storedToken.clear();
}

/** A session whose menu cannot be loaded is ended. */
async function discover(identity: Identity): Promise<Known> {
  const locale =
    language === 'en' ? publicApi.call<Record<string, string>>('/api/locales/en').then(setLocale) : undefined;
  const restored = storedToken.get() ? signedIn(identity, signedInApi).catch(endSession) : undefined;
  const [known] = await Promise.all([restored, locale]);
  return known ?? { site: await publicApi.call<SiteView>('/api/site') };
}

export function useKnown(
  identity: Identity,
): Pick<World, 'enter'> & { known?: Known; error?: Error; retry: () => void } {
  const { message } = App.useApp();
  const first = useAnswer(useCallback(() => discover(identity), [identity]));
  const [later, setLater] = useState<Known>();
  const known = later ?? first.data;
  const isSignedIn = known?.session !== undefined;

  const enter = useCallback(
    async (token?: string): Promise<void> => {
      if (token) storedToken.set(token);
      else storedToken.clear();
      setLater(await discover(identity));
    },
    [identity],
  );
  const leave = useCallback(
    ({ detail }: CustomEvent<string>): void => {
      void message.warning({ key: SIGNED_OUT, content: detail, duration: 10 });
      void enter();
    },
    [enter, message],
  );
  const update = useCallback((): void => {
    const token = storedToken.get();
    if (isSignedIn)
      signedIn(identity, pollingApi).then((fresh) => token === storedToken.get() && setLater(fresh), noop);
  }, [identity, isSignedIn]);

  useWindowEvent(SIGNED_OUT, leave);
  useWindowEvent(RECONFIGURED, update);
  useWindowEvent('storage', followOtherTabs);
  useEffect(() => {
    const timer = isSignedIn
      ? setInterval(() => void pollingApi.call('/api/site').catch(noop), POLL_MS)
      : undefined;
    return () => clearInterval(timer);
  }, [isSignedIn]);
  return { known, enter, error: first.error, retry: first.reload };
}

/** Tabs share the token. One that went on showing the last user would act as the new one. */
function followOtherTabs({ key }: StorageEvent): void {
  if (key === 'token') location.reload();
}
