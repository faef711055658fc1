import type { MenuNode } from '../../../engine/schema/view/views.ts';
import { signedInApi } from '../../../engine/web/api.ts';
import type { Identity } from '../../../engine/web/app/world.ts';
import { AUTH, type MenuItem, type Profile } from '../protocol.ts';

const CODE_LENGTH = { level: 3, page: 9 };

/** The menu's tree from its codes. A page is found by its group's folder and its own name. */
function treeOf(items: MenuItem[], parentCode = '', group?: string): MenuNode[] {
  return items
    .filter(({ menuCode }) => menuCode.slice(0, -CODE_LENGTH.level) === parentCode)
    .map(({ menuCode, menuName }) => {
      const [path = '', ...title] = menuName.split('/');
      const name = menuCode.length === CODE_LENGTH.page ? `${group}/${path}` : path;
      return { name, title: title.join('/'), children: treeOf(items, menuCode, group ?? path) };
    });
}

export const identity: Identity = {
  async restore() {
    const [{ userName, roleName, unitName, level, landing }, items] = await Promise.all([
      signedInApi.call<Profile>(`${AUTH}/GetProfile`),
      signedInApi.call<MenuItem[]>(`${AUTH}/GetUserPermission`),
    ]);
    return {
      userName,
      roleName,
      unitName: unitName ?? undefined,
      level: level ?? undefined,
      landing: landing ?? undefined,
      menu: treeOf(items),
    };
  },
  signOut: () => signedInApi.call(`${AUTH}/logout`, { method: 'POST' }),
};
