/** Sending a signed-in user on to a partner, with a ticket that says who they are. */
import { find, isMatch, omit, pick } from 'lodash-es';
import {
  type Context,
  fingerprintOf,
  isNarrowedRole,
  type RequestContext,
  type Route,
  rowNotFound,
  withParams,
} from 'qiping/plugin';
import { AUTH, type Profile } from '../../login/index.ts';
import { currentAccount, isNotImpersonated, logSignIn, readProfile } from '../../login/server/index.ts';
import type { Redirect, SignReply } from '../protocol.ts';
import { partnersIn } from './partners.ts';
import { issueTicket } from './tickets.ts';

function redirectsFor(
  { runtime, catalog, caller, t }: Context,
  profile: Profile,
): (Redirect & { key: string })[] {
  // A ticket names the user's organisation, so a partner would show them all of its rows.
  if (isNarrowedRole(catalog, caller.role)) return [];
  return partnersIn(runtime, catalog).flatMap((partner) => {
    const { code, url, isValid, quickLinkFor = {}, tile = null } = partner;
    const key = runtime.keyring.decrypt(partner.key);
    const isQuickLink = partner.isQuickLink === true && isMatch(profile, quickLinkFor);
    const takesOver = partner.takesOver !== undefined && isMatch(profile, partner.takesOver);
    if (!url || !key || !isValid || !(isQuickLink || takesOver || tile)) return [];
    return {
      id: fingerprintOf(code),
      bindSystemCode: code,
      bindSystemUrl: url,
      title: t(partner.title),
      isQuickLink,
      tile,
      takesOver,
      key,
    };
  });
}

async function redirectList(context: RequestContext): Promise<Redirect[]> {
  const redirects = isNotImpersonated(context)
    ? redirectsFor(context, await readProfile(context, await currentAccount(context)))
    : [];
  return redirects.map((redirect) => omit(redirect, 'key'));
}

async function sign(context: RequestContext): Promise<SignReply> {
  const profile = await readProfile(context, await currentAccount(context));
  const redirect = find(redirectsFor(context, profile), { id: context.params.requiredId('id') });
  if (!redirect) throw rowNotFound();
  const time = Math.floor(context.now.getTime() / 1000);
  const about = pick(profile, 'id', 'userName', 'belongToType', 'level', 'regulatorCode', 'stationCode');
  const ticket = await issueTicket(
    { partner: redirect.bindSystemCode, login: profile.loginCode },
    redirect.key,
    time,
    about,
  );
  const signed = { originalUserId: profile.id, targetId: redirect.id, time, sign: ticket };
  await logSignIn(context, { action: 'redirect', auditAction: '跳转对接系统' }, redirect.title);
  return { ...signed, url: withParams(redirect.bindSystemUrl, signed) };
}

export const redirectRoutes: Route[] = [
  { method: 'GET', path: `${AUTH}/GetRedirectList`, access: 'signedIn', handle: redirectList },
  { method: 'GET', path: `${AUTH}/GetSign`, access: 'signedIn', permits: isNotImpersonated, handle: sign },
];
