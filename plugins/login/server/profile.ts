import {
  type Context,
  flattenMenu,
  formatInstant,
  MANAGER,
  menuNameOf,
  menuOf,
  selectRecords,
} from 'qiping/plugin';
import type { MenuItem, Profile } from '../protocol.ts';
import type { Account } from './accounts.ts';
import type { Credential } from './passwords.ts';
import { signInHooks } from './sign-in-hooks.ts';

/** The account as the browser gets it. */
export async function readProfile(context: Context, account: Account): Promise<Profile> {
  const { db, t, caller } = context;
  const { id, login, name, role, unit } = account;
  const [credential] = await selectRecords<Credential>(db, 'qiping.credential', { accountId: id });
  const profile = {
    id,
    userName: name,
    loginCode: login,
    roleName: t(role.title),
    belongTo: unit?.id ?? null,
    unitName: unit?.name ?? null,
    isSystemManeger: role.kind === MANAGER,
    updatePasswordTime: credential ? formatInstant(credential.updateTime) : null,
    landing: role.landing ?? null,
    operatorName: caller.operator?.name ?? null,
    operatorLogin: caller.operator?.login ?? null,
    hasSecondFactor: account.totpSecret !== null,
  };
  for (const hooks of signInHooks.list(context))
    Object.assign(profile, await hooks.profile?.(account, context));
  return profile;
}

export function warningsFor(context: Context, account: Account): string[] {
  return signInHooks
    .list(context)
    .flatMap((hooks) => hooks.warnings?.(account, context) ?? [])
    .map((warning) => context.t(warning));
}

/** The menu as a flat list, parents first. A page is found by its group's folder, unless it was moved out of that. */
export function menuItemsOf(context: Context): MenuItem[] {
  return flattenMenu(menuOf(context)).map(({ entry, above: [group] }) => ({
    menuName: menuNameOf(entry, context.t),
    menuCode: entry.code,
    ...(entry.page && !entry.node.startsWith(`${group?.node}/`) && { pageId: entry.node }),
  }));
}
