import { groupBy, noop } from 'lodash-es';
import { lazy } from 'react';
import { Api, type AuthProvider, type MenuNode, sessionApi, storedToken } from 'qiping/web';
import { AUTH, type LoginReply, type MenuItem, type Profile } from '../protocol.ts';

const CODE_LENGTH = { level: 3, page: 9 };

/** Builds the menu tree from the items' codes. A page's id is its group's folder and its own name. */
function buildMenuTree(items: MenuItem[]): MenuNode[] {
  const byParent = groupBy(items, ({ menuCode }) => menuCode.slice(0, -CODE_LENGTH.level));
  const childrenOf = (parentCode: string, group?: string): MenuNode[] =>
    (byParent[parentCode] ?? []).map(({ menuCode, menuName, pageId }) => {
      const [path = '', ...title] = menuName.split('/');
      const name =
        menuCode.length === CODE_LENGTH.page ? (pageId ?? `${group}/${path}`) : group ? menuCode : path;
      return { name, title: title.join('/'), children: childrenOf(menuCode, group ?? path) };
    });
  return childrenOf('');
}

export async function impersonate(code: string): Promise<void> {
  const { accessToken } = await sessionApi.call<LoginReply>(`${AUTH}/login`, {
    method: 'POST',
    data: { code, isSystemManeger: true },
  });
  storedToken.push(accessToken);
}

function logOut(token = storedToken.get()): Promise<unknown> {
  return new Api(false, { authorization: `Bearer ${token}` }).call(`${AUTH}/logout`, { method: 'POST' });
}

/** Ends the current session. If it was an impersonation, it restores the manager's session and returns true. */
async function endSession(): Promise<boolean> {
  const token = storedToken.get();
  // Swap the token before logging out. Otherwise a request in flight could get a 401 and clear the manager's token.
  const hasManagerSession = storedToken.pop();
  await logOut(token).catch(noop);
  return hasManagerSession;
}

export const authProvider: AuthProvider = {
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
      menu: buildMenuTree(items),
    };
  },
  signOut: async () => (await endSession()) && logOut(),
  endImpersonation: endSession,
  SignInAgain: lazy(() => import('./SignInAgain.tsx')),
};
