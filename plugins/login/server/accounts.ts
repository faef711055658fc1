/** Reads accounts and turns them into callers. */
import { find, pick } from 'lodash-es';
import {
  applyRoleEdits,
  type Caller,
  caseKey,
  type Catalog,
  catalogFor,
  type Context,
  type EntityRow,
  findStoredRows,
  type Fragment,
  notAllowed,
  queryRows,
  REVISION,
  type Role,
  type Runtime,
  sql,
  stripUnstorable,
  type Values,
  withoutScope,
} from 'qiping/plugin';
import { accountUnitSql, callerFieldsOf, decodeUnit, findUnit, type Unit } from './units.ts';

/** `totpSecret` is still encrypted. */
export interface AccountRow extends Pick<EntityRow<'account'>, 'id' | 'role' | 'totpSecret'> {
  login: string;
  name: string;
  unit: Unit | null;
  revision: number;
}

export interface Account extends Omit<AccountRow, 'role' | 'unit' | 'revision'> {
  role: Role;
  unit?: Unit;
  caller: Caller;
  /** The catalog of the account's own region. */
  catalog: Catalog;
}

/** Selects an AccountRow from the table account. */
export function accountRowSql(runtime: Runtime): Fragment {
  return sql`
    account.id, account.login_code as login, account.user_name as name, account.role, account.totp_secret as "totpSecret",
    ${accountUnitSql(runtime)} as unit, ${REVISION} as revision`;
}

/** A unit of another kind than the role's gives nothing, so such a caller matches no scope path. */
function callerOf(
  runtime: Runtime,
  { id, login, name, revision }: Pick<Caller, 'login' | 'name' | 'revision'> & { id?: number },
  role: Role,
  unit: Unit | undefined,
): Caller {
  const caller = { kind: role.kind, role: role.name, login, name, accountId: id, revision };
  return unit?.kind === role.kind ? { ...caller, ...callerFieldsOf(unit, runtime) } : caller;
}

/** The account, if its unit is enabled, and its role too in its region. */
export async function toAccount(runtime: Runtime, row: AccountRow): Promise<Account | undefined> {
  await runtime.configuration.refresh(runtime.database.sql, row.revision);
  const catalog = catalogFor(runtime, row.unit?.region);
  const role = catalog.roles.get(row.role);
  if (!role) return undefined;
  const unit = row.unit?.kind === role.kind ? decodeUnit(row.unit) : undefined;
  if (unit?.values.isValid === false) return undefined;
  const caller = callerOf(runtime, row, role, unit);
  return { ...pick(row, 'id', 'login', 'name', 'totpSecret'), role, unit, catalog, caller };
}

/** The catalog of the account's own region, and its role there, enabled or not. */
export async function roleOf(context: Context, values: Values): Promise<{ catalog: Catalog; role?: Role }> {
  const { runtime } = context;
  const catalog = catalogFor(runtime, (await findUnit(context, values))?.region);
  const known = applyRoleEdits(
    runtime.configuration.published.schemas.catalog(catalog.region.code),
    runtime.configuration.edits.roles,
  );
  return { catalog, role: known.find(({ name }) => name === values.role) };
}

/** Builds the caller that an account with this role and unit would be. The unit may be disabled. */
export async function buildCaller(context: Context, role: Role, values: Values): Promise<Caller> {
  const id = typeof values.id === 'number' ? values.id : undefined;
  const account = { id, login: String(values.loginCode), name: String(values.userName) };
  return callerOf(context.runtime, account, role, await findUnit(context, values));
}

/** The enabled account that meets `condition`. */
export async function findAccount(runtime: Runtime, condition: Fragment): Promise<Account | undefined> {
  const [row] = await queryRows<AccountRow>(
    runtime.database.sql,
    sql`select ${accountRowSql(runtime)} from qiping.account where is_valid and ${condition}`,
  );
  return row && toAccount(runtime, row);
}

/** Older logins may differ only in letter case. Each of those, enabled or not, matches only its exact spelling. */
export function findAccountByLogin(runtime: Runtime, login: string): Promise<Account | undefined> {
  const typed = stripUnstorable(login);
  return findAccount(
    runtime,
    sql`login_code = coalesce(
      (select login_code from qiping.account where login_code = ${typed}),
      (select min(login_code) from qiping.account where upper(login_code) = ${caseKey(typed)} having count(*) = 1))`,
  );
}

export async function currentAccount(context: Context): Promise<Account> {
  const account = await findAccountByLogin(context.runtime, context.caller.login);
  if (!account) throw notAllowed(context);
  return account;
}

/** Returns the context with the account as its caller, for the steps of a sign-in that come before the session. */
export function actingAs<C extends Context>(context: C, { caller, catalog }: Account): C {
  return { ...context, caller, catalog };
}

/** A manager who impersonates a user may not add a way to sign in as them, or sign in elsewhere in their name. */
export function isNotImpersonated({ caller }: Context): boolean {
  return caller.operator === undefined;
}

/** The stored account with exactly this login, enabled or not. */
export async function findStoredAccount(
  context: Context,
  login: string,
): Promise<EntityRow<'account'> | undefined> {
  const unscoped = withoutScope(context, "an account's own state decides what it may do");
  // Older logins may differ only in letter case.
  return find(await findStoredRows(unscoped, 'account', 'loginCode', [login]), { loginCode: login });
}
