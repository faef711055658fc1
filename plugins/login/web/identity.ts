import { groupBy, noop } from 'lodash-es';
import { lazy } from 'react';
import { Api, type AuthProvider, type MenuNode, sessionApi, storedToken } from 'qiping/web';
import { AUTH, type LoginReply, type MenuItem, type Profile } from '../protocol.ts';

const CODE_LENGTH = { level: 3, page: 9 };

/** The menu's tree from its codes. A page is found by its group's folder and its own name. */
function treeOf(items: MenuItem[]): MenuNode[] {
  const byParent = groupBy(items, ({ menuCode }) => menuCode.slice(0, -CODE_LENGTH.level));
  const below = (parentCode: string, group?: string): MenuNode[] =>
    (byParent[parentCode] ?? []).map(({ menuCode, menuName, pageId }) => {
      const [path = '', ...title] = menuName.split('/');
      const name =
        menuCode.length === CODE_LENGTH.page ? (pageId ?? `${group}/${path}`) : group ? menuCode : path;
      return { name, title: title.join('/'), children: below(menuCode, group ?? path) };
    });
  return below('');
}

export async function enterAs(code: string): Promise<void> {
  const { accessToken } = await sessionApi.call<LoginReply>(`${AUTH}/login`, {
    method: 'POST',
    data: { code, isSystemManeger: true },
  });
  storedToken.push(accessToken);
}

function logOut(token = storedToken.get()): Promise<unknown> {
  return new Api(false, { authorization: `Bearer ${token}` }).call(`${AUTH}/logout`, { method: 'POST' });
}

/** Ends the present session, and takes up the manager's if one waits. */
async function stepBack(): Promise<boolean> {
  const token = storedToken.get();
  // First, or a call that is still under way would be refused and take the manager's token with it.
  const isBack = storedToken.pop();
  await logOut(token).catch(noop);
  return isBack;
}

export const identity: AuthProvider = {
  async restore(api) {
    const [profile, items] = await Promise.all([
      api.call<Profile>(`${AUTH}/GetProfile`),
      api.call<MenuItem[]>(`${AUTH}/GetUserPermission`),
    ]);
    const { userName, roleName, unitName, level, landing, isSystemManeger, operatorName } = profile;
    return {
      login: profile.loginCode,
      operatorLogin: profile.operatorLogin ?? undefined,
      userName,
      roleName,
      unitName: unitName ?? undefined,
      level: level ?? undefined,
      landing: landing ?? undefined,
      isManager: isSystemManeger,
      operatorName: operatorName ?? undefined,
      menu: treeOf(items),
    };
  },
  signOut: async () => (await stepBack()) && logOut(),
  endImpersonation: stepBack,
  SignInAgain: lazy(() => import('./SignInAgain.tsx')),
};
