/** Lets a system manager impersonate another user. The new session depends on the manager's, and the log names both. */
import { pick } from 'lodash-es';
import {
  allOf,
  bearerTokenOf,
  type Condition,
  type Context,
  countRows,
  type Field,
  findRows,
  getOrThrow,
  MANAGER,
  notAllowed,
  type RequestContext,
  stripUnstorable,
} from 'qiping/plugin';
import type { LoginReply, UserSearchReply } from '../protocol.ts';
import { findAccountByLogin, actingAs } from './accounts.ts';
import { startSession } from './sign-in.ts';
import { SignInError } from './sign-in-error.ts';

const MAX_USERS = 100;

export function isManager({ caller }: Context): boolean {
  return caller.kind === MANAGER;
}

export async function searchUsers(context: RequestContext): Promise<UserSearchReply> {
  const { params, catalog, t } = context;
  const entity = getOrThrow(catalog.entities, 'account');
  const field = (name: string): Field => getOrThrow(entity.fields, name);
  const searched = ['loginCode', 'userName'].flatMap((name): Condition | [] => {
    const value = params.one(name);
    return value
      ? { kind: 'compare', path: [field(name)], op: 'contains', value: stripUnstorable(value) }
      : [];
  });
  if (searched.length === 0) return { result: false, messeage: t('请输入账号或用户名'), list: [] };
  const options = { where: { isValid: true }, matching: allOf(...searched), retired: 'too' } as const;
  const totalCount = await countRows(context, 'account', options);
  const list = await findRows(context, entity.name, {
    ...options,
    fields: ['userName', 'roleName', 'loginCode', 'unitName', 'kind'].filter((name) =>
      entity.fields.has(name),
    ),
    sort: { field: 'loginCode' },
    limit: MAX_USERS,
  });
  const messeage =
    totalCount > MAX_USERS
      ? t('共 {total} 条，只列出前 {limit} 条', { total: totalCount, limit: MAX_USERS })
      : '';
  return { result: true, messeage, list };
}

export async function impersonate(context: RequestContext, login: string): Promise<LoginReply> {
  if (!isManager(context)) throw notAllowed(context);
  const account = await findAccountByLogin(context.runtime, login);
  if (!account) throw new SignInError('该账号不存在或已停用');
  if (account.role.kind === MANAGER) throw new SignInError('不能以系统管理员的身份进入');
  const caller = { ...account.caller, operator: pick(context.caller, 'login', 'name') };
  return startSession(
    { ...actingAs(context, account), caller },
    account,
    'enterAs',
    undefined,
    bearerTokenOf(context.request),
  );
}
