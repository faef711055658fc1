/** A notice names its recipients by keys such as role:manager, and reaches each user who has one of those keys. */
import { compact } from 'lodash-es';
import type { Notify } from '../../schema/automation-model.ts';
import { type Caller, SIGNED_IN } from '../../schema/caller.ts';
import { isEmpty, type Json, type Row } from '../../schema/json.ts';
import { caseKey } from '../../schema/letter-case.ts';
import type { Runtime } from '../runtime.ts';

const roleKey = (name: string): string => `role:${name}`;
const loginKey = (login: Json): string => `login:${caseKey(String(login))}`;
const rowKey = (entity: string, id: Json): string => `row:${entity}:${String(id)}`;

export function recipientsOf({ roles, to }: Notify, row: Row): string[] {
  const named = to.flatMap(({ name, target }) => {
    const value = row[name];
    if (isEmpty(value)) return [];
    return target ? rowKey(target.name, value) : loginKey(value);
  });
  return [...roles.map(roleKey), ...named];
}

type Recipient = Pick<Caller, 'kind' | 'role' | 'login' | 'accountId'> & { unit?: { id: number } };

export function recipientKeysOf(
  { kind, role, login, accountId, unit }: Recipient,
  { schemas }: Runtime,
): string[] {
  const organisation = schemas.organisations.get(kind);
  return compact([
    ...[kind, role, SIGNED_IN].map(roleKey),
    loginKey(login),
    accountId && rowKey('account', accountId),
    organisation && unit && rowKey(organisation.entity, unit.id),
  ]);
}
