/** Decides who may create and change which account. The entity's scope has already limited the rows to the caller's. */
import { compact, map, reject, some, without } from 'lodash-es';
import {
  changesAny,
  type Draft,
  type Effect,
  type EntityRow,
  exceedsOwnPermissions,
  findEntityBeyondScope,
  holdsAllGrants,
  isValidDraft,
  msg,
  RequestError,
  type Role,
  type SaveRule,
  type Secret,
  validationMessage,
  type Values,
  type WriteContext,
} from 'qiping/plugin';
import { buildCaller, findStoredAccount, roleOf } from './accounts.ts';
import { clearFailures } from './lockout.ts';
import { exceedsIssuer } from './password-issuer.ts';
import { issuePassword } from './passwords.ts';
import { closeSessionsOf } from './sessions.ts';
import { signInHooks } from './sign-in-hooks.ts';
import { unitFieldsOf } from './units.ts';

/** Finds the account's role. Throws unless the caller holds all that it grants. */
async function findGrantableRole(
  context: WriteContext,
  values: Values,
): Promise<{ role?: Role; isUsable: boolean }> {
  const { catalog, role } = await roleOf(context, values);
  if (role && !holdsAllGrants(catalog, context.caller, role)) throw exceedsOwnPermissions();
  return { role, isUsable: catalog.roles.has(String(values.role)) };
}

/** Sets the account's kind from its role, and clears the units of other kinds. */
async function applyRole(draft: Draft, context: WriteContext): Promise<void> {
  const { values, problems } = draft;
  const { kind } = (await findGrantableRole(context, values)).role ?? {};
  if (kind && changesAny(draft, 'kind') && (values.kind ?? kind) !== kind)
    return void problems.push({ field: 'role', message: msg('与用户类型不符') });
  const { field = '' } = context.runtime.schemas.organisations.get(kind ?? '') ?? {};
  values.kind = kind;
  for (const name of without(unitFieldsOf(context.runtime), field)) values[name] = null;
  if (field && !values[field]) problems.push({ field, message: validationMessage('required') });
  else if (!(await findGrantableRole(context, values)).isUsable)
    problems.push({
      field: 'role',
      message: context.catalog.region.codes
        ? msg('不存在、已停用，或不适用于该单位所在的地区')
        : msg('不存在或已停用'),
    });
}

/** Writes to accounts are serialized, and the previous one may have disabled the caller or changed their role. */
async function assertCallerUnchanged(context: WriteContext): Promise<void> {
  const { login, role } = context.caller;
  const own = await findStoredAccount(context, login);
  if (own && (!own.isValid || own.role !== role)) throw exceedsOwnPermissions();
}

/** Together with the check above, this keeps the last manager from being disabled. */
function assertNotOwnAccount(rows: Values[], { caller }: WriteContext): void {
  if (some(rows, { loginCode: caller.login }))
    throw new RequestError('forbidden', msg('不能对自己的账号执行此操作，请联系其他管理员'));
}

/**
 * Whoever sets an account's password or removes its second factor can sign in as it, so they must already see all that
 * it sees. So must whoever chooses where its notices are mailed.
 */
async function assertWithinCallerScope(values: Values, context: WriteContext): Promise<void> {
  const { role } = await findGrantableRole(context, values);
  const entity =
    role && (await findEntityBeyondScope(context, await buildCaller(context, role, values), context.caller));
  if (entity)
    throw new RequestError(
      'forbidden',
      msg('账号 {login} 能看到您的辖区之外的记录（{title}），请由上级管理员或系统管理员操作', {
        login: String(values.loginCode),
        title: msg(entity.title),
      }),
    );
}

export const accountRule: SaveRule = async (drafts, context) => {
  await assertCallerUnchanged(context);
  for (const draft of drafts) {
    const isReassigned = changesAny(draft, 'role', 'kind', ...unitFieldsOf(context.runtime));
    if (draft.before) {
      await findGrantableRole(context, draft.before);
      if (isReassigned || changesAny(draft, 'isValid', 'totpSecret'))
        assertNotOwnAccount([draft.before], context);
    } else if (/\s/.test(String(draft.values.loginCode)))
      draft.problems.push({ field: 'loginCode', message: msg('不能包含空格') });
    if (isReassigned) await applyRole(draft, context);
    const isAccessWidened =
      changesAny(draft, 'totpSecret', 'notificationEmail') ||
      (changesAny(draft, 'isValid') && draft.values.isValid);
    if (isValidDraft(draft) && (isReassigned || isAccessWidened))
      await assertWithinCallerScope(draft.values, context);
  }
};

async function newPassword({ id, loginCode }: EntityRow, { db, caller, t }: WriteContext): Promise<Secret> {
  const login = String(loginCode);
  await clearFailures(db, login);
  return {
    title: t('{login} 的一次性密码，首次登录时须修改', { login }),
    value: await issuePassword(db, id, (caller.operator ?? caller).login),
  };
}

export const oneTimePassword: Effect = async (rows, context, drafts) => {
  const stored = compact(map(drafts, 'before'));
  assertNotOwnAccount(stored, context);
  for (const values of stored) await assertWithinCallerScope(values, context);
  const secrets: Secret[] = [];
  for (const row of rows) secrets.push(await newPassword(row, context));
  return secrets;
};

/** The administrator who issued a password may have chosen the next one, and added another way to sign in, in the owner's place. */
export const resetPromotedPassword: Effect = async (_rows, context, drafts) => {
  const secrets: Secret[] = [];
  for (const { values, before } of drafts) {
    const row = values as EntityRow;
    const isMoved = ['role', ...unitFieldsOf(context.runtime)].some(
      (name) => (row[name] ?? null) !== (before?.[name] ?? null),
    );
    if (!isMoved || !(await exceedsIssuer(context, row.id))) continue;
    for (const hooks of signInHooks.list(context)) await hooks.revoke?.(row.id, context);
    const title = context.t(
      '{login} 的权限已超出原发放密码的管理员，原密码和绑定的其他登录方式已失效。请转交新的一次性密码',
      {
        login: String(row.loginCode),
      },
    );
    secrets.push({ ...(await newPassword(row, context)), title });
  }
  return secrets.length > 0 ? secrets : undefined;
};

/** Enabling the account again must not bring its old sessions back. */
export const signOutDisabled: Effect = async (rows, { db }) => {
  for (const { id } of reject(rows, 'isValid')) await closeSessionsOf(db, id);
};
