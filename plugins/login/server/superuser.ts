/** A system manager enters as another user. The new session hangs on the manager's, and the log names both. */
import { pick } from 'lodash-es';
import { MANAGER } from '../../../engine/schema/caller.ts';
import { storable } from '../../../engine/schema/field-types/text.ts';
import { named } from '../../../engine/schema/fields.ts';
import type { Condition, Field } from '../../../engine/schema/model.ts';
import { type Call, notAllowed } from '../../../engine/server/http/call.ts';
import { bearerTokenOf } from '../../../engine/server/http/gate.ts';
import type { Context } from '../../../engine/server/platform.ts';
import { type Query, selectAll } from '../../../engine/server/query/query.ts';
import { readPage } from '../../../engine/server/query/read.ts';
import type { LoginReply, UserSearchReply } from '../protocol.ts';
import { accountByLogin, actingAs } from './accounts.ts';
import { startSession } from './admit.ts';
import { Denial } from './denial.ts';

const MOST_USERS = 100;

export function isManager({ caller }: Context): boolean {
  return caller.kind === MANAGER;
}

export async function selectUsers(call: Call): Promise<UserSearchReply> {
  const { params, catalog, t } = call;
  const entity = named(catalog.entities, 'account');
  const field = (name: string): Field => named(entity.fields, name);
  const searched = ['loginCode', 'userName'].flatMap((name): Condition | [] => {
    const value = params.one(name);
    return value ? { kind: 'compare', path: [field(name)], op: 'contains', value: storable(value) } : [];
  });
  if (searched.length === 0) return { result: false, messeage: t('请输入账号或用户名'), list: [] };
  const enabled: Condition = { kind: 'in', path: [field('isValid')], values: [true] };
  const query: Query = {
    entity,
    where: { kind: 'all', of: [enabled, ...searched] },
    select: selectAll(['userName', 'roleName', 'loginCode', 'unitName', 'kind'].map(field)),
    sort: { field: field('loginCode'), order: 'asc' },
  };
  const { totalCount, list } = await readPage(call, query, { index: 1, size: MOST_USERS });
  const messeage =
    totalCount > MOST_USERS
      ? t('共 {total} 条，只列出前 {limit} 条', { total: totalCount, limit: MOST_USERS })
      : '';
  return { result: true, messeage, list };
}

export async function enterAs(call: Call, login: string): Promise<LoginReply> {
  if (!isManager(call)) throw notAllowed(call);
  const account = await accountByLogin(call.platform, login);
  if (!account) throw new Denial('该账号不存在或已停用');
  if (account.role.kind === MANAGER) throw new Denial('不能以系统管理员的身份进入');
  const caller = { ...account.caller, operator: pick(call.caller, 'login', 'name') };
  return startSession(
    { ...actingAs(call, account), caller },
    account,
    'enterAs',
    undefined,
    bearerTokenOf(call.request),
  );
}
