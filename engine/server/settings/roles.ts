/** Roles as rows: those of the files, and those that administrators have added. */
import { randomBytes } from 'node:crypto';
import { sql } from 'kysely';
import { difference, find, isEqual, omit, reject } from 'lodash-es';
import { canManageRegion, holdsAllGrants } from '../../schema/access.ts';
import { MANAGER } from '../../schema/caller.ts';
import type { RoleEdit } from '../../schema/configure/edits.ts';
import type { Json, Row } from '../../schema/json.ts';
import { grantableOn } from '../../schema/link/role.ts';
import { msg } from '../../schema/messages.ts';
import type { Grants } from '../../schema/model.ts';
import { lineageOf } from '../../schema/region-code.ts';
import { grantableTree } from '../../schema/view/grant-view.ts';
import { EDIT_TABLES } from '../configuration.ts';
import { exceedsOwnPermissions } from '../errors.ts';
import { eachDraft, type SaveRule } from '../plugin.ts';
import { replaceRecords, selectRecords } from '../records.ts';
import { fingerprintOf, type RequiredValues, type RowStore } from '../row-store.ts';
import type { Context } from '../runtime.ts';
import { changedValues, changesAny, isValidDraft, type WriteContext } from '../write/draft.ts';
import { stillInUse } from '../write/remove.ts';
import { manageableCatalog } from './manageable-catalog.ts';

type GrantLists = Record<string, string[]>;

function toGrantLists(grants: Grants): GrantLists {
  return Object.fromEntries([...grants].map(([id, names]) => [id, [...names].sort()]));
}

function fromGrantLists(lists: Json | undefined): Grants {
  return new Map(Object.entries((lists ?? {}) as GrantLists).map(([id, names]) => [id, new Set(names)]));
}

function rows(context: Context, requiredValues: RequiredValues): Row[] {
  const { runtime, caller } = context;
  const catalog = manageableCatalog(context);
  const edits = runtime.configuration.edits.roles;
  return [...catalog.roles.values()].flatMap((role, position) => {
    const {
      divisionCode = null,
      isValid = true,
      kind: addedAs = null,
    } = find(edits, { name: role.name }) ?? {};
    const isOwn = canManageRegion(caller, divisionCode ?? '');
    if (!isOwn && divisionCode && !lineageOf(catalog.region.code).includes(divisionCode)) return [];
    const isHeld = holdsAllGrants(catalog, caller, role);
    return {
      id: fingerprintOf(role.name),
      role: role.name,
      roleName: role.title,
      kind: role.kind,
      landing: role.landing,
      position,
      divisionCode,
      isValid,
      isBuiltIn: addedAs === null,
      isHeld,
      isAssignable: isValid && isHeld,
      isEditable: isOwn && isHeld && role.kind !== MANAGER && role.name !== caller.role,
      pageCount: role.kind === MANAGER ? catalog.pages.size : role.grants.size,
      pages: requiredValues('id').length > 0 ? toGrantLists(role.grants) : null,
    };
  });
}

/**
 * The differences between `wanted` and the role's unedited grants. Edits to pages outside the caller's regions are
 * kept.
 */
function diffRolePages(
  context: WriteContext,
  name: string,
  wanted: GrantLists,
): Pick<RoleEdit, 'pages' | 'designedPages'> {
  const edits = context.runtime.configuration.edits.roles;
  const { roles: others, pages } = manageableCatalog(context, reject(edits, { name }));
  const unedited = toGrantLists(others.get(name)?.grants ?? fromGrantLists({}));
  const here = [...pages.keys()];
  const differing = here.filter((id) => !isEqual(wanted[id], unedited[id]));
  const stored = find(edits, { name });
  return {
    pages: {
      ...omit(stored?.pages, here),
      ...Object.fromEntries(differing.map((id) => [id, wanted[id] ?? null])),
    },
    designedPages: [
      ...difference(stored?.designedPages, here),
      ...differing.filter((id) => pages.get(id)?.isDesigned),
    ],
  };
}

export const roles: RowStore = {
  rows,

  hint: (_, { type }, context) =>
    type === 'grants'
      ? { grantable: grantableTree({ ...context, catalog: manageableCatalog(context) }) }
      : undefined,

  async save(draft, context) {
    const { before } = draft;
    const name = before ? String(before.role) : `role_${randomBytes(4).toString('hex')}`;
    const stored = find(context.runtime.configuration.edits.roles, { name });
    const {
      roleName: title,
      pages,
      ...changes
    } = changedValues(draft, 'roleName', 'kind', 'divisionCode', 'landing', 'isValid', 'pages');
    const edit = {
      isValid: true,
      pages: {},
      ...stored,
      ...changes,
      ...(title && { title }),
      // A null would mean the file's landing page.
      ...(changes.landing === null && { landing: '' }),
      ...(pages !== undefined && diffRolePages(context, name, toGrantLists(fromGrantLists(pages)))),
    };
    await replaceRecords(context.db, EDIT_TABLES.roles, { name }, [edit]);
    if (!edit.isValid)
      await sql`delete from qiping.session using qiping.account where id = account_id and role = ${name}`.execute(
        context.db,
      );
    return fingerprintOf(name);
  },

  async remove({ role: name, roleName }, { db }) {
    if ((await selectRecords(db, 'qiping.account', { role: name, isDeleted: false })).length > 0)
      throw stillInUse(String(roleName));
    await replaceRecords(db, EDIT_TABLES.roles, { name }, []);
  },
};

export const roleRule: SaveRule = eachDraft((draft, context) => {
  const [{ caller }, catalog] = [context, manageableCatalog(context)];
  const { values, before, problems } = draft;
  if (!before && caller.kind !== MANAGER) values.divisionCode ??= caller.region;
  if (values.kind === MANAGER)
    problems.push({ field: 'kind', message: msg('系统管理员拥有全部权限，不需要另设角色') });
  const landing = String(values.landing ?? '/Main');
  if (
    changesAny(draft, 'landing') &&
    !/^\/\w+$/.test(landing) &&
    !(landing.startsWith('/') && catalog.pages.has(landing.slice(1)))
  )
    problems.push({ field: 'landing', message: msg('应是本站的地址，如 /Main') });

  const grants = fromGrantLists(values.pages);
  for (const [id, names] of changesAny(draft, 'pages') ? grants : []) {
    const page = catalog.pages.get(id);
    const [unknown] = page ? difference([...names], grantableOn(page)).map((name) => `${id}/${name}`) : [id];
    if (unknown) problems.push({ field: 'pages', message: msg('没有页面或操作 {name}', { name: unknown }) });
  }
  const isOwn = canManageRegion(caller, String(values.divisionCode ?? '')) && before?.isEditable !== false;
  if (
    isValidDraft(draft) &&
    !(
      isOwn &&
      holdsAllGrants(catalog, caller, {
        name: before && String(before.role),
        kind: String(values.kind),
        grants,
      })
    )
  )
    throw exceedsOwnPermissions();
});
